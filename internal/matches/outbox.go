package matches

import (
	"slices"

	"google.golang.org/protobuf/proto"

	pb "github.com/seatline/seatline/gen/seatline/v1"
)

const (
	// MaxDownlinkWeight keeps a downlink under 64 KiB, which is all that some engines can take.
	MaxDownlinkWeight = 60_000
	maxOutboxWeight   = 8 << 20
)

// Weight is an upper estimate of a message's size as JSON, where quotes are escaped and fields have names.
func Weight(m proto.Message) int { return 2*proto.Size(m) + 250 }

// LinkResult returns a result as the link carries it: without the game's own reports, if they would not fit.
func LinkResult(result *pb.MatchResult) *pb.MatchResult {
	if Weight(result) > MaxDownlinkWeight {
		result = proto.CloneOf(result)
		for _, team := range result.GetTeams() {
			team.Report = ""
		}
	}
	return result
}

// outbox numbers an epoch's commands and keeps them until the game confirms them.
type outbox struct {
	confirmed int64
	commands  []*pb.Command
	weights   []int
	weight    int
}

func (o *outbox) last() int64 { return o.confirmed + int64(len(o.commands)) }

func (o *outbox) unconfirmed() bool { return len(o.commands) > 0 }

func (o *outbox) full() bool { return o.weight > maxOutboxWeight }

func (o *outbox) add(c *pb.Command) {
	c.N = o.last() + 1
	weight := Weight(c)
	o.commands, o.weights, o.weight = append(o.commands, c), append(o.weights, weight), o.weight+weight
}

// confirm forgets the commands up to n, which must not be past the last.
func (o *outbox) confirm(n int64) {
	if n <= o.confirmed {
		return
	}
	count := int(n - o.confirmed)
	for _, weight := range o.weights[:count] {
		o.weight -= weight
	}
	clear(o.commands[:count])
	o.confirmed, o.commands, o.weights = n, o.commands[count:], o.weights[count:]
}

// after returns the unconfirmed commands that follow n, as many as fit one downlink.
func (o *outbox) after(n int64) []*pb.Command {
	from := int(max(0, n-o.confirmed))
	to, weight := from, 0
	for to < len(o.commands) && (to == from || weight+o.weights[to] <= MaxDownlinkWeight) {
		weight += o.weights[to]
		to++
	}
	return slices.Clone(o.commands[from:to])
}
