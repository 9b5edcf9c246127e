package console

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/web"
)

// accessCheck is how long a stream can outlive its operator's access.
const accessCheck = time.Second

var (
	errDisplaced = fault.New(fault.RateLimited, "the console is open in too many places, so this page is no longer kept up to date")
	errNewRole   = fault.New(fault.Forbidden, "your role has changed; reload the page")
	errMoving    = errors.New("the replica is stopping")
)

// Events is an open stream of server-sent events.
type Events struct {
	mu  sync.Mutex
	out web.Exchange
}

// Send writes one event, whose data is JSON.
func (e *Events) Send(name string, data any) error {
	text, err := json.Marshal(data, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return e.write("event: " + name + "\ndata: " + string(text) + "\n\n")
}

func (e *Events) write(text string) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.out.SendEvents(text)
}

func endEvent(why string) string {
	return "event: end\ndata: " + strings.NewReplacer("\n", " ", "\r", " ").Replace(why) + "\n\n"
}

func (v *Visit) wantsEvents() bool { return v.R.Header.Get("Accept") == "text/event-stream" }

// Stream mounts server-sent events, for any operator. h must return once the visit's context ends, as it does
// when the operator's access has. If h returns nil or a refusal, the browser stops for good; after a failure
// of ours it connects again. Quiet streams are kept open.
func (s *Section) Stream(pattern string, h func(*Visit, *Events) error) {
	s.mount(Route{Method: http.MethodGet, Path: pattern}, func(v *Visit) error { return v.stream(h) })
}

func (v *Visit) stream(h func(*Visit, *Events) error) error {
	v.Token() // It may set a cookie.
	ctx, end := context.WithCancelCause(v.Context())
	defer context.AfterFunc(v.console.Stopping, func() { end(errMoving) })()
	defer v.console.streams.Join(v.Tenant.Studio+v.Operator.ID, func() { end(errDisplaced) })()
	v.R = v.R.WithContext(ctx)
	events := &Events{out: v.Exchange}
	// A failure here ends the context too.
	_ = events.write(":\n\n")

	var guard sync.WaitGroup
	guard.Go(func() { end(v.watchAccess(events)) })
	err := h(v, events)
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	end(nil)
	guard.Wait()
	switch {
	case err == nil:
		_ = events.write(endEvent("")) // the visitor has gone
	case web.Status(err) < http.StatusInternalServerError:
		_ = events.write(endEvent(web.Sentence(err)))
	case !errors.Is(err, errMoving) && !errors.Is(err, context.Canceled):
		v.console.Log.Warn("a console stream broke", "path", v.R.URL.Path, "error", err)
	}
	return nil
}

// watchAccess returns why the stream must end.
func (v *Visit) watchAccess(events *Events) error {
	r := events.out.R
	for Rest(r.Context(), accessCheck) {
		if now, err := v.identify(r); err != nil {
			return err
		} else if now.Role != v.Operator.Role {
			return errNewRole
		}
		// The comment keeps proxies from closing a quiet stream.
		if events.write(":\n\n") != nil {
			break
		}
	}
	return nil //nolint:nilerr // A write fails when the visitor has gone.
}

// Rest waits, and reports whether a stream should go on.
func Rest(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
