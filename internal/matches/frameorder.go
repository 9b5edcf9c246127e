package matches

import (
	"google.golang.org/protobuf/proto"

	pb "github.com/seatline/seatline/gen/seatline/v1"
)

const (
	frameWindow   = 256
	maxEarlyBytes = 4 << 20
)

// frameOrder hands frames on once each and in order, though overlapping calls deliver them in any.
type frameOrder struct {
	received   int64
	tick       int64 // of the frame at received
	early      map[int64]*pb.Frame
	earlyBytes int
}

// hold keeps a frame that has overtaken another. One that does not fit is dropped; the game sends it again.
func (o *frameOrder) hold(f *pb.Frame) {
	seq, size := f.GetSeq(), proto.Size(f)
	if seq > o.received+frameWindow || o.early[seq] != nil || o.earlyBytes+size > maxEarlyBytes {
		return
	}
	if o.early == nil {
		o.early = map[int64]*pb.Frame{}
	}
	o.early[seq] = f
	o.earlyBytes += size
}

// release returns the held frame that is next, if there is one.
func (o *frameOrder) release() *pb.Frame {
	f := o.early[o.received+1]
	if f != nil {
		delete(o.early, f.GetSeq())
		o.earlyBytes -= proto.Size(f)
	}
	return f
}

// skipTo gives up on the frames before seq, and reports whether any were missing.
func (o *frameOrder) skipTo(seq int64) bool {
	if seq <= o.received+1 {
		return false
	}
	o.received, o.early, o.earlyBytes = seq-1, nil, 0
	return true
}
