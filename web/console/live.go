package console

import (
	"context"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/a-h/templ"
)

const leastRest = 250 * time.Millisecond

// regions are what one reading of a page drew inside [Live], by id.
type regions struct {
	html  map[string]string
	every time.Duration
}

type regionsKey struct{}

func (r *regions) in(ctx context.Context) context.Context {
	return context.WithValue(ctx, regionsKey{}, r)
}

// Live marks its children as a region that is kept fresh, if the [Page] is Live. The id is also the element's.
// Keep fields that are typed in outside it, and give rows ids so that they move rather than change.
func Live(id string) templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
		children := templ.GetChildren(ctx)
		ctx = templ.ClearChildren(ctx)
		fresh, refreshing := ctx.Value(regionsKey{}).(*regions)
		if !refreshing {
			return liveRegion(id, children).Render(ctx, w)
		}
		var out strings.Builder
		err := children.Render(ctx, &out)
		fresh.html[id] = out.String()
		return err
	})
}

// keepFresh answers a page's own URL with a stream of its live regions.
func (v *Visit) keepFresh(page Handler) error {
	return v.stream(func(v *Visit, events *Events) error {
		for sent := map[string]string{}; ; {
			again := *v
			again.Refreshing, again.fresh, again.W = true, &regions{html: map[string]string{}}, discard{}
			var err error
			if v.Game.ID != "" {
				if again.Game, err = v.console.Tenants.Game(v.Context(), v.Tenant, v.Game.ID); err != nil {
					return err
				}
			}
			if err := page(&again); err != nil {
				return err
			}
			changed := map[string]string{}
			for id, html := range again.fresh.html {
				if old, ok := sent[id]; !ok || old != html {
					sent[id], changed[id] = html, html
				}
			}
			// One event, so that the page never shows half of a change.
			if len(changed) > 0 {
				err = events.Send("regions", changed)
			}
			if err != nil || again.fresh.every == 0 || !Rest(v.Context(), max(again.fresh.every, leastRest)) {
				return err
			}
		}
	})
}

// discard takes what a handler that draws no page would have written into the stream.
type discard struct{}

func (discard) Header() http.Header            { return http.Header{} }
func (discard) Write(data []byte) (int, error) { return len(data), nil }
func (discard) WriteHeader(int)                {}
