package agentapi

import (
	"io"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestOnlyASilentStreamGetsComments(t *testing.T) {
	for contentType, want := range map[string]string{"text/event-stream": "first\n\n:\n\n:\n\n", "application/json": "first\n\n"} {
		synctest.Test(t, func(t *testing.T) {
			recorded := httptest.NewRecorder()
			w, stop := keepAlive(recorded)
			time.Sleep(keepAliveEvery + time.Second)
			w.Header().Set("Content-Type", contentType)
			_, _ = io.WriteString(w, "first\n\n")
			time.Sleep(2*keepAliveEvery + time.Second)
			stop()
			time.Sleep(2 * keepAliveEvery)
			assert.Equal(t, want, recorded.Body.String())
		})
	}
}
