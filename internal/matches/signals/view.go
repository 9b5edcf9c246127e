package signals

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/manifest"
)

// View is what a role sees at a tick. Each signal says until when it stays as it is, if nothing more is sent.
func (b *Board) View(m *manifest.Manifest, tick int64, role string) *pb.Board {
	view := &pb.Board{}
	for _, e := range b.Entries {
		state, until := e.State, e.Expires
		if !e.open(tick) {
			if until = e.Ends + int64(m.Control.Signals.KeepTicks) + 1; state == submitted || state == working {
				state = expired
			}
		}
		if tick >= until || e.From != role && !slices.Contains(e.Recipients, role) {
			continue
		}
		// Roles need no escaping.
		data := fmt.Sprintf(`%s,"id":%q,"from":%q,"tick":%d,"expires":%d,"state":%q`, e.Signal[:len(e.Signal)-1], e.ID, e.From, e.Tick, e.Expires, state)
		if e.By != "" {
			data += `,"by":"` + e.By + `"`
		}
		if signal := (&pb.Signal{Data: data + "}", Until: until}); e.From == role {
			view.Sent = append(view.Sent, signal)
		} else {
			view.Inbox = append(view.Inbox, signal)
		}
	}
	return view
}

// JSON is a view as an observation has it.
func JSON(view *pb.Board) jsontext.Value {
	list := func(signals []*pb.Signal) string {
		texts := make([]string, len(signals))
		for i, signal := range signals {
			texts[i] = signal.GetData()
		}
		return strings.Join(texts, ",")
	}
	return jsontext.Value(`{"inbox":[` + list(view.GetInbox()) + `],"sent":[` + list(view.GetSent()) + `]}`)
}

// AddTo puts a view in an observation that has yet to be guarded. If the game sent something other than
// an object, or a board of its own, the guard refuses the result.
func AddTo(observation string, view *pb.Board) string {
	const space = " \t\r\n"
	rest, isObject := strings.CutPrefix(strings.TrimLeft(observation, space), "{")
	if !isObject {
		return observation
	}
	if !strings.HasPrefix(strings.TrimLeft(rest, space), "}") {
		rest = "," + rest
	}
	return `{"` + manifest.BoardField + `":` + string(JSON(view)) + rest
}
