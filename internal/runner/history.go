package runner

import (
	"slices"
	"strings"

	"github.com/seatline/seatline/internal/runner/model"
)

const (
	// Text that no provider has counted is taken to be dense, as JSON of numbers is.
	bytesPerToken = 2
	// A count below this rate is not believed: some servers leave out what they had cached.
	mostBytesPerToken = 6
	// framing is for the tokens that wrap a message, a call or a tool.
	framing = 40

	droppedNote = "Earlier turns were dropped here to save room. Call game_observe for the present state, and read again any topic that you miss."
	cutMark     = "… [cut to fit your context; ask for less]"
)

// history is a conversation that only grows, so that a provider's cache holds, until it is shortened by a large step.
type history struct {
	model.Request
	// counted is the provider's count of the input when it had countedSize bytes.
	counted, countedSize int64
}

func callSize(call model.Call) int {
	return framing + 2*len(call.ID) + len(call.Name) + len(call.Arguments) + len(call.Extra) + len(call.Result)
}

func turnSize(turn model.Turn) int {
	size := framing + len(turn.Text) + len(turn.Thinking) + len(turn.Note)
	for _, call := range turn.Calls {
		size += callSize(call)
	}
	return size
}

func (h *history) size(turns []model.Turn) int64 {
	size := 2*framing + len(h.System) + len(h.Opening)
	for _, tool := range h.Tools {
		size += framing + len(tool.Name) + len(tool.Description) + len(tool.Schema)
	}
	for _, turn := range turns {
		size += turnSize(turn)
	}
	return int64(size)
}

func (h *history) calibrate(counted int64) {
	h.countedSize = h.size(h.Turns)
	h.counted = max(counted, h.countedSize/mostBytesPerToken)
}

// tokens estimates the next call's input, on the high side.
func (h *history) tokens() int64 {
	size := h.size(h.Turns)
	if size < h.countedSize {
		return size * h.counted / h.countedSize
	}
	return h.counted + (size-h.countedSize)/bytesPerToken
}

// shorten leaves the newest turns in a quarter of the room that turns have, and what should last of the others in a
// half. It reports whether the conversation fits.
func (h *history) shorten(room int64) bool {
	if len(h.Turns) == 0 {
		return false
	}
	space := int(room*h.size(h.Turns)/h.tokens() - h.size(nil))
	turns := slices.Clone(h.Turns)
	for i := range turns {
		turns[i].Thinking = "" // it is signed with all that came before it
	}
	from := len(turns) - 1
	trim(&turns[from], space/2)
	for size := turnSize(turns[from]); from > 0 && size+turnSize(turns[from-1]) <= space/4; from-- {
		size += turnSize(turns[from-1])
	}
	kept := model.Turn{Note: droppedNote}
	if kept.Calls = lasting(turns[:from], space/2-turnSize(kept)); len(kept.Calls) == 0 {
		kept.Text = noReply
	}
	if from > 0 {
		trim(&turns[len(turns)-1], space-turnSize(kept)) // the briefing may have taken more than its half
		turns = slices.Insert(turns[from:], 0, kept)
	}
	// All that is left is priced at the rate of the whole, since the count no longer is of its beginning.
	h.counted, h.countedSize = h.tokens(), h.size(h.Turns)
	h.Turns = turns
	return h.tokens() <= room
}

// trim cuts a turn's longest texts until it has no more than some bytes, or cannot be cut further.
func trim(turn *model.Turn, bytes int) {
	turn.Calls = slices.Clone(turn.Calls)
	texts := []*string{&turn.Text, &turn.Note}
	for i := range turn.Calls {
		texts = append(texts, &turn.Calls[i].Result)
	}
	for turnSize(*turn) > bytes {
		longest := slices.MaxFunc(texts, func(a, b *string) int { return len(*a) - len(*b) })
		if len(*longest) < 8*len(cutMark) {
			return
		}
		*longest = strings.ToValidUTF8((*longest)[:len(*longest)*3/4], "") + cutMark
	}
}
