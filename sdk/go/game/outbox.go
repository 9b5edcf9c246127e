package game

import (
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

const (
	window      = 256 // frames in flight past received
	resendAfter = 2 * time.Second
)

// outbox keeps a match's frames until they are durable. A kept frame is replaced and never changed,
// because a carrier may be marshalling it.
type outbox struct {
	limit  int
	frames []keptFrame // consecutive, ending at newest
	bytes  int

	newest, received, sent int64
	movedAt                time.Time // when received last rose, or the wait for that began
}

type keptFrame struct {
	*seatlinev1.Frame
	bytes int
}

func keep(f *seatlinev1.Frame) keptFrame { return keptFrame{f, proto.Size(f)} }

// oldest is the seq of the first frame kept, or of the next one to be made.
func (o *outbox) oldest() int64 { return o.newest - int64(len(o.frames)) + 1 }

// push numbers and keeps a frame, and says how many older ones had to go. What the match cannot end
// without, outcomes, unheard decisions, rulings and the ends of sequences, moves from those into the new one.
func (o *outbox) push(f *seatlinev1.Frame) (dropped int) {
	o.newest++
	f.Seq = o.newest
	kept := keep(f)
	moved := 0
	for len(o.frames) > 0 && o.bytes+kept.bytes > o.limit {
		lost := o.shift()
		dropped++
		f.Outcomes = append(f.Outcomes, lost.GetOutcomes()...)
		for _, seen := range lost.GetObservations() {
			if seen.GetDecision() != 0 && lost.GetTick() == f.GetTick() {
				f.Observations = append(f.Observations, seen)
			}
		}
		for _, e := range lost.GetEntries() {
			if e.GetRuling() != nil || e.GetSequence() != nil && e.GetSequence().GetState() != "running" {
				f.Entries = slices.Insert(f.Entries, moved, e)
				moved++
			}
		}
		kept = keep(f)
	}
	o.frames = append(o.frames, kept)
	o.bytes += kept.bytes
	return dropped
}

func (o *outbox) shift() *seatlinev1.Frame {
	first := o.frames[0]
	o.frames[0] = keptFrame{}
	o.frames = o.frames[1:]
	o.bytes -= first.bytes
	return first.Frame
}

// confirm takes the service's marks. Within an epoch they only rise, in whatever order they arrive.
func (o *outbox) confirm(received, durable int64, now time.Time) {
	if received = min(max(received, durable), o.newest); received > o.received {
		o.dropObservations(o.received+1, received)
		o.received, o.movedAt = received, now
	}
	for len(o.frames) > 0 && o.oldest() <= durable {
		o.shift()
	}
}

// dropObservations frees what only one holder of the match can use: observations and views.
func (o *outbox) dropObservations(from, to int64) {
	for seq := max(from, o.oldest()); seq <= to; seq++ {
		kept := &o.frames[seq-o.oldest()]
		if len(kept.Observations)+len(kept.Views) > 0 {
			o.bytes -= kept.bytes
			*kept = keep(&seatlinev1.Frame{
				Seq: seq, Tick: kept.Tick, Entries: kept.Entries, Events: kept.Events, Outcomes: kept.Outcomes,
				Truncated: kept.Truncated, Checkpoint: kept.Checkpoint, Episode: kept.Episode,
			})
			o.bytes += kept.bytes
		}
	}
}

// rewind makes every frame after received go again.
func (o *outbox) rewind() { o.sent = 0 }

// next returns the frames to send now: about budget bytes of them, and at least one if any is due.
func (o *outbox) next(now time.Time, budget int) (frames []*seatlinev1.Frame, bytes int) {
	base := max(o.received, o.oldest()-1)
	if o.sent <= base || now.Sub(o.movedAt) >= resendAfter {
		o.sent, o.movedAt = base, now
	}
	for o.sent < min(o.newest, base+window) && bytes < budget {
		kept := o.frames[o.sent+1-o.oldest()]
		frames, bytes = append(frames, kept.Frame), bytes+kept.bytes
		o.sent++
	}
	return frames, bytes
}

// congested says that a game which can wait should, before anything has to be dropped.
func (o *outbox) congested() bool { return o.newest-o.received >= window || o.bytes > o.limit/2 }
