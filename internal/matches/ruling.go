package matches

import (
	"context"
	"errors"
	"slices"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
)

// RuleRequest is a studio's word on how teams end: a forfeit, or exactly one of the other three.
type RuleRequest struct {
	// Key makes a repeat harmless.
	Key        string
	Forfeit    string
	Draw       bool
	Outcomes   map[string]string
	Placements map[string]int32
}

// Ruling is a checked request. The game has the last word on when it holds.
type Ruling struct {
	Key    string         `json:"key"`
	Teams  []TeamStanding `json:"teams"`
	Echoed bool           `json:"echoed,omitzero"`
}

// Rule stores a ruling and sends it to the game. It reports whether the game has yet to answer.
func (m *Match) Rule(ctx context.Context, req RuleRequest) (pending bool, err error) {
	var index int
	var refusal error
	if err := m.do(func() { index, refusal = m.rule(req) }); err != nil || refusal != nil {
		return false, errors.Join(err, refusal)
	}
	if err := m.commit(ctx); err != nil {
		return false, err
	}
	ctx, cancel := context.WithTimeout(ctx, gameWait)
	defer cancel()
	for {
		var news <-chan struct{}
		err := m.do(func() {
			if pending = !m.rulings[index].Echoed; pending || m.ending != nil {
				news = m.byID[m.firstSeat(m.rulings[index].Teams[0].Team)].watch()
			}
		})
		if err == nil && news != nil {
			err = m.await(ctx, news)
		}
		switch {
		case errors.Is(err, ErrGone) && m.phase == ended:
			return false, nil
		case errors.Is(err, ErrGone):
			return false, err
		case err != nil || news == nil:
			return pending, nil
		}
	}
}

func (m *Match) firstSeat(team string) SeatID { return SeatID{team, m.cfg.Manifest.Roles.Values[0]} }

func (m *Match) rule(req RuleRequest) (index int, err error) {
	if index = slices.IndexFunc(m.rulings, func(r Ruling) bool { return r.Key == req.Key }); index >= 0 {
		return index, nil
	}
	c := court{sides: m.sides, teams: m.standings.teams()}
	for _, team := range c.teams {
		ruled := func(r Ruling) bool {
			return slices.ContainsFunc(r.Teams, func(t TeamStanding) bool { return t.Team == team })
		}
		if !m.standings.out(team) && !slices.ContainsFunc(m.rulings, ruled) {
			c.running = append(c.running, team)
		}
	}
	switch {
	case m.cfg.Persistent != nil:
		return 0, fault.New(fault.Conflict, "a persistent match has no outcome; AbortMatch ends it")
	case m.phase != running:
		return 0, fault.New(fault.Conflict, "the match has not started; AbortMatch ends it")
	case m.ending != nil || len(c.running) == 0:
		return 0, fault.New(fault.Conflict, "every team has its outcome already")
	}
	teams, err := c.decide(req)
	if err != nil {
		return 0, err
	}
	m.rulings = append(m.rulings, Ruling{Key: req.Key, Teams: teams})
	return len(m.rulings) - 1, nil
}

// sendRulings sends the first few, once they are stored: no later holder must give a number to another.
func (m *Match) sendRulings(stored int) {
	for ; m.link.rulings < stored; m.link.rulings++ {
		r := m.rulings[m.link.rulings]
		if r.Echoed {
			continue
		}
		command := &pb.Ruling{Id: int64(m.link.rulings + 1)}
		for _, t := range r.Teams {
			command.Teams = append(command.Teams, &pb.TeamOutcome{Team: t.Team, Outcome: t.Outcome, Rank: t.Placing, Forfeited: t.Forfeited})
		}
		m.link.send(&pb.Command{Kind: &pb.Command_Ruling{Ruling: command}})
	}
}

func (m *Match) takeRuling(tick int64, echo *pb.Ruling) {
	r := &m.rulings[echo.GetId()-1]
	if r.Echoed {
		return
	}
	r.Echoed = true
	m.record.addRuling(tick, r.Teams)
	for _, t := range r.Teams {
		if t.Forfeited && !m.standings.out(t.Team) {
			m.standings.of(t.Team).Forfeited = true
		}
	}
	m.byID[m.firstSeat(r.Teams[0].Team)].wake()
}
