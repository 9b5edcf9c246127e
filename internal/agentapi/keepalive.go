package agentapi

import (
	"net/http"
	"sync"
	"time"
)

// keepAliveEvery is well within the minute after which proxies close a silent response.
const keepAliveEvery = 20 * time.Second

// keptAlive puts comments between a stream's events. The SDK writes each event in one piece.
type keptAlive struct {
	http.ResponseWriter
	mu        sync.Mutex
	streaming bool
	timer     *time.Timer
}

// keepAlive wraps w until stop, which must come before the handler returns.
func keepAlive(w http.ResponseWriter) (wrapped http.ResponseWriter, stop func()) {
	k := &keptAlive{ResponseWriter: w}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.timer = time.AfterFunc(keepAliveEvery, k.comment)
	return k, func() {
		k.mu.Lock()
		defer k.mu.Unlock()
		k.streaming = false
		k.timer.Stop()
	}
}

func (k *keptAlive) comment() {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.streaming {
		// A client that has gone shows in the request's context.
		_, _ = k.ResponseWriter.Write([]byte(":\n\n"))
		_ = http.NewResponseController(k.ResponseWriter).Flush()
		k.timer.Reset(keepAliveEvery)
	}
}

func (k *keptAlive) Write(data []byte) (int, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.streaming = k.Header().Get("Content-Type") == "text/event-stream"
	k.timer.Reset(keepAliveEvery)
	return k.ResponseWriter.Write(data)
}

func (k *keptAlive) Flush() {
	k.mu.Lock()
	defer k.mu.Unlock()
	_ = http.NewResponseController(k.ResponseWriter).Flush()
}
