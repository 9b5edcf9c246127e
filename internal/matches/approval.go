package matches

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
)

// The kinds of approval. A library keeps the first three, and a match the others.
const (
	DeployApproval   = "deploy"
	RollbackApproval = "rollback"
	PublishApproval  = "publish"
	MoveApproval     = "move"
	SequenceApproval = "sequence"
)

// The states of an approval.
const (
	Awaited  = "pending"
	Approved = "approved"
	Declined = "declined"
)

// MovePrefix begins the id of an approval that a match keeps.
const MovePrefix = "mv_"

// moveWait is how long a move waits for its owner. With the game's time it stays within a client's patience.
const moveWait = 40 * time.Second

// ErrNoApproval is the answer for an approval that is not waiting.
var ErrNoApproval = fault.New(fault.ApprovalNotFound, "no such approval is waiting; it was answered, replaced or too late")

// Approval is a request to an owner, as its agent sees it.
type Approval struct {
	ID      string `json:"id"`
	Kind    string `json:"kind"`
	Version int    `json:"version"`
	Status  string `json:"status"`
}

// move is an order that waits for the seat's owner.
type move struct {
	order
	id       string
	asked    time.Time
	receipt  *Receipt
	answered chan struct{}
}

func (m *Match) holdMove(s *seat, o order, receipt *Receipt) {
	s.move = &move{order: o, id: MovePrefix + strings.ToLower(rand.Text()), asked: time.Now(), receipt: receipt, answered: make(chan struct{})}
	m.expireMove(s)
}

func (m *Match) expireMove(s *seat) {
	if s.move == nil {
		return
	}
	if due := s.move.asked.Add(moveWait); time.Now().Before(due) {
		m.alarm.ringBy(due)
	} else {
		m.closeMove(s, expired)
	}
}

// closeMove sends the waiting order, if there is one and no refusal. The gate judges it as things stand now.
func (m *Match) closeMove(s *seat, refusal outcomeOfInput) {
	held := s.move
	if held == nil {
		return
	}
	if s.move = nil; refusal == "" {
		held.send(held.receipt)
		held.receipt.closeIfSettled()
	} else {
		s.activity.note(m.tick, held.shown(), refusal)
		held.receipt.settlePending(refusal)
	}
	close(held.answered)
}

func (held *move) proto(role string) *pb.Approval {
	return &pb.Approval{
		Id: held.id, Role: role, Kind: held.kind, Status: Awaited, Files: []*pb.SourceFile{{Name: held.kind + ".json", Text: held.shown()}},
		CreatedAt: timestamppb.New(held.asked), ExpiresAt: timestamppb.New(held.asked.Add(moveWait)),
	}
}

// MoveAnswer is an owner's word on a move of one of their commanders.
type MoveAnswer struct {
	Commander, ID string
	// Role, if set, is the only one that this owner may answer for.
	Role    string
	Approve bool
}

// AnswerMove approves or declines a move that waits.
func (m *Match) AnswerMove(_ context.Context, answer MoveAnswer) (none struct{}, err error) {
	refusal := error(ErrNoApproval)
	err = m.do(func() {
		for _, s := range m.seats {
			if s.move == nil || s.move.id != answer.ID || s.Commander != answer.Commander || answer.Role != "" && answer.Role != s.id.Role {
				continue
			}
			if refusal = nil; answer.Approve {
				m.closeMove(s, "")
			} else {
				m.closeMove(s, declined)
			}
		}
	})
	return none, cmp.Or(err, refusal)
}
