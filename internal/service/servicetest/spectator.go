package servicetest

import (
	"bufio"
	"cmp"
	"maps"
	"net/http"
	"strings"
	"sync"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
)

// Seen is all that a spectator has had so far.
type Seen struct {
	// View is the keyframes and deltas applied, and Raw every byte.
	View, Raw string
	// Counts has the number of events of each name.
	Counts map[string]int
	Closed bool
}

// Spectator reads a grant's stream until it or the test ends.
type Spectator struct {
	t    testing.TB
	mu   sync.Mutex
	seen Seen
}

// Spectate opens a grant's stream.
func Spectate(t testing.TB, grant *pb.GrantSpectatorResponse) *Spectator {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, grant.GetUrl(), nil)
	require.NoError(t, err)
	res, err := bearer(grant.GetToken()).RoundTrip(req)
	require.NoError(t, err)
	require.Equal(t, http.StatusOK, res.StatusCode)
	s := &Spectator{t: t, seen: Seen{Counts: map[string]int{}}}
	var reading sync.WaitGroup
	reading.Go(func() {
		defer res.Body.Close()
		for lines, name := bufio.NewReader(res.Body), ""; ; {
			line, err := lines.ReadString('\n')
			if s.take(&name, line, err != nil); err != nil {
				return
			}
		}
	})
	t.Cleanup(reading.Wait)
	return s
}

func (s *Spectator) take(name *string, line string, last bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.seen.Raw, s.seen.Closed = s.seen.Raw+line, last
	field, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
	if field == "event" {
		*name = value
	}
	if field != "data" || last {
		return
	}
	var data map[string]jsontext.Value
	err := json.Unmarshal([]byte(value), &data)
	if patch := data["patch"]; patch != nil {
		data["view"], err = jsonpatch.MergePatch([]byte(s.seen.View), patch)
	}
	assert.NoError(s.t, err)
	s.seen.View = cmp.Or(string(data["view"]), s.seen.View)
	s.seen.Counts[*name]++
}

// Until waits for what has been seen to hold, and returns it.
func (s *Spectator) Until(what string, holds func(Seen) bool) (seen Seen) {
	s.t.Helper()
	Eventually(s.t, what, func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		seen = s.seen
		seen.Counts = maps.Clone(seen.Counts)
		return holds(seen)
	})
	return seen
}
