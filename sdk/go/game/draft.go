package game

import (
	"google.golang.org/protobuf/proto"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

// frameBytes is where a frame is split, so that every frame fits an uplink even when escaped as JSON.
const frameBytes = 512 << 10

// draft gathers what one Tick or Poll has to say: nothing, one frame, or rarely several.
type draft struct {
	frames []*seatlinev1.Frame
	bytes  int // in the last frame
}

func (d *draft) room(part proto.Message) *seatlinev1.Frame {
	size := proto.Size(part)
	if d.bytes > 0 && d.bytes+size > frameBytes {
		d.cut()
	}
	d.bytes += size
	return d.open()
}

// open returns the last frame, and makes one if there is none.
func (d *draft) open() *seatlinev1.Frame {
	if len(d.frames) == 0 {
		d.frames = append(d.frames, &seatlinev1.Frame{})
	}
	return d.frames[len(d.frames)-1]
}

// cut ends the last frame.
func (d *draft) cut() { d.frames, d.bytes = append(d.frames, &seatlinev1.Frame{}), 0 }

func (d *draft) entry(e *seatlinev1.Entry) {
	f := d.room(e)
	f.Entries = append(f.Entries, e)
}

func (d *draft) observation(o *seatlinev1.Observation) {
	f := d.room(o)
	f.Observations = append(f.Observations, o)
}

func (d *draft) view(v *seatlinev1.View) {
	f := d.room(v)
	f.Views = append(f.Views, v)
}

func (d *draft) event(e *seatlinev1.Event) {
	f := d.room(e)
	f.Events = append(f.Events, e)
}

func (d *draft) outcome(o *seatlinev1.TeamOutcome) {
	f := d.room(o)
	f.Outcomes = append(f.Outcomes, o)
}

func (d *draft) take() []*seatlinev1.Frame {
	frames := d.frames
	*d = draft{}
	return frames
}
