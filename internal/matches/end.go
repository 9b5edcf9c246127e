package matches

import (
	"context"
	"errors"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/seatline/seatline/gen/seatline/v1"
)

// Dispositions of a match that has ended.
const (
	Final       = "final"
	Interrupted = "interrupted"
	Aborted     = "aborted"
	Truncated   = "truncated"
)

// A farewell must fit one result. A larger report reaches only the studio.
const (
	maxFarewellBytes  = 23_000
	maxFarewellReport = 20_000
)

// Ending is all that is stored when a match ends.
type Ending struct {
	Result *pb.MatchResult
	// Farewells are the last news for each agent's seat.
	Farewells map[SeatID]*News
	// Fault says why a job was aborted, if it was for a fault.
	Fault string
}

// Abort ends the match with no outcome, and returns its disposition once the end is stored.
// That is not "aborted" if the match was ending already.
func (m *Match) Abort(ctx context.Context, _ struct{}) (string, error) {
	m.post(func() { m.end(Aborted) })
	if err := m.await(ctx, nil); !errors.Is(err, ErrGone) || m.phase != ended {
		return "", err
	}
	return m.ending.Result.GetDisposition(), nil
}

// Interrupt ends a match whose hosted module has failed. Only the studio is told why.
func (m *Match) Interrupt(cause error) {
	m.post(func() {
		if m.ending == nil {
			m.end(Interrupted)
			m.ending.Result.Failure = strings.ToValidUTF8(cause.Error(), "?")
		}
	})
}

func (m *Match) end(disposition string) {
	if m.ending != nil {
		return
	}
	m.ending = &Ending{Result: &pb.MatchResult{Disposition: disposition, Ticks: m.tick, AttestedBy: "server"}, Farewells: map[SeatID]*News{}}
	if m.cfg.Hosted {
		m.ending.Result.AttestedBy = "hosted"
	}
	m.record.tally.close(m.tick)
	ranks := map[string]int32{}
	for _, team := range m.standings {
		if disposition == Final {
			ranks[team.Team] = m.standings.rank(team.Team, m.sides)
		}
		m.ending.Result.Teams = append(m.ending.Result.Teams, &pb.TeamOutcome{
			Team: team.Team, Outcome: team.Outcome, Rank: ranks[team.Team], Report: team.Report, Forfeited: team.Forfeited,
		})
	}
	for _, s := range m.seats {
		if s.Controller != Agent {
			continue
		}
		m.closeMove(s, gameOver)
		if disposition == Final {
			s.ledger.settlePending(gameOver) // the game's last frame is in, and they are not in it
		}
		team := m.standings.of(s.id.Team)
		news := &News{Tick: m.tick, Outcome: team.Outcome, Rank: ranks[team.Team]}
		if team.Outcome == Running {
			news.Outcome = disposition
		}
		if team.Report != "" && len(team.Report) <= maxFarewellReport {
			news.Report = jsontext.Value(team.Report)
		}
		s.events.keepNewest(maxFarewellBytes - len(news.Report))
		news.Events = s.events.read(maxFarewellBytes)
		m.ending.Farewells[s.id] = news
	}
	m.saveNow()
}
