package matches

import (
	"context"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/fault"
)

// debugKey is the debug view's among the views. No team can have this name. Only WatchDebug reads it, and it is never stored.
const debugKey = "(debug)"

// noDebugView is the view of a game which says that it has none.
const noDebugView = "null"

var errNoSuchView = fault.New(fault.NotFound, "the match has no such view")

// takeDebugView leaves the text unread: it has no schema, and whoever watches pays for checking it.
func (m *Match) takeDebugView(tick int64, data string) {
	v := m.views[debugKey]
	switch {
	case v == nil || !v.asked:
		return
	case data == "":
		data = noDebugView
	case len(data) > maxViewBytes:
		data = fmt.Sprintf(`{"debugViewError":"it takes %d bytes, and the most is %d"}`, len(data), maxViewBytes)
	}
	m.show(v, tick, []byte(data))
}

// DebugShot is a shot of the debug view, unless the game has said that it is Lacking.
type DebugShot struct {
	Shot
	Lacking bool `json:"lacking,omitzero"`
}

// WatchDebug is [Match.Watch] for the debug view, which no guard has seen. It is for the studio's operators alone.
func (m *Match) WatchDebug(ctx context.Context, req WatchRequest) (DebugShot, error) {
	req.Team = debugKey
	shot, err := m.watch(ctx, req)
	switch {
	case string(shot.View) == noDebugView:
		return DebugShot{Lacking: true}, err
	case shot.View != nil && !shot.View.IsValid():
		shot.View = jsontext.Value(`{"debugViewError":"it is not JSON"}`)
	}
	return DebugShot{Shot: shot}, err
}
