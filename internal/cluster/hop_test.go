package cluster_test

import (
	"context"
	"log/slog"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/service/servicetest"
)

// lines hands a test the first lines of a log.
type lines chan string

func (l lines) Write(line []byte) (int, error) {
	select {
	case l <- string(line):
	default:
	}
	return len(line), nil
}

func TestAWorkerLetsInOnlyItsClusterSecret(t *testing.T) {
	t.Parallel()
	s := servicetest.New(t)
	s.AddWorker()
	for secret, want := range map[string]string{s.Secret: "worker connected", s.Secret + "x": "different cluster secrets", "": "different cluster secrets"} {
		log := make(lines, 1)
		router := cluster.NewRouter(s.Store, secret, func(string) {}, slog.New(slog.NewTextHandler(log, nil)))
		ctx, stop := context.WithCancel(t.Context())
		var running sync.WaitGroup
		running.Go(func() { router.Run(ctx) })
		line := <-log
		assert.Contains(t, line, want)
		assert.False(t, strings.Contains(line, s.Secret))
		assert.Equal(t, secret == s.Secret, router.Ready() == nil)
		stop()
		running.Wait()
	}
}
