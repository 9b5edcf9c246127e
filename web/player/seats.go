package player

import (
	"net/url"
	"slices"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/web/form"
)

func (p *view) heldWhere(holds func(*pb.HeldSeat) bool) []*pb.HeldSeat {
	return slices.DeleteFunc(slices.Clone(p.held), func(h *pb.HeldSeat) bool { return p.shown == nil || !holds(h) })
}

// sitting are the seats that the commander has.
func (p *view) sitting() []*pb.HeldSeat {
	return p.heldWhere(func(h *pb.HeldSeat) bool { return h.GetTarget().GetCommander() == p.id() })
}

// taken are the seats that have been taken from the commander.
func (p *view) taken() []*pb.HeldSeat {
	return p.heldWhere(func(h *pb.HeldSeat) bool {
		return h.GetTarget().GetCommander() == "" && h.GetLastCommander() == p.id()
	})
}

// takenByMatch groups them, since a commander can go back to only one match.
func (p *view) takenByMatch() (groups [][]*pb.HeldSeat) {
	for _, h := range p.taken() {
		at := slices.IndexFunc(groups, func(g []*pb.HeldSeat) bool { return g[0].GetTarget().GetMatch() == h.GetTarget().GetMatch() })
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], h)
	}
	return groups
}

func (p *view) readSeats() error {
	p.seats = nil
	for _, h := range p.sitting() {
		// An owner who is cut down to one seat is not sent the roster again.
		o := p.Player.Owner
		o.Seat = h.GetTarget()
		console, err := p.owners.GetConsole(p.Context(), o, &pb.GetConsoleRequest{})
		if err != nil {
			return err
		}
		p.seats = append(p.seats, console.GetSeat())
	}
	return nil
}

// readResult keeps a seat's outcome on the page, since the seat itself goes when its match ends.
func (p *view) readResult(before []*pb.SeatConsole) error {
	if len(p.seats) > 0 || p.shown.GetClosed() {
		p.result = nil
	} else if len(before) > 0 {
		was := before[0].GetTarget()
		match, err := p.owners.Lobby.Get(p.Context(), p.Site.Tenant, was.GetMatch())
		if err != nil {
			return err
		}
		for _, team := range match.GetResult().GetTeams() {
			if team.GetTeam() == was.GetTeam() {
				p.result = team
			}
		}
	}
	return nil
}

// stop tries every seat, whatever became of the one before.
func (p *view) stop() error {
	var failures []error
	got := map[string]bool{}
	for _, h := range p.sitting() {
		took, err := p.owners.TakeSeat(p.Context(), p.Player.Owner, &pb.TakeSeatRequest{Target: h.GetTarget()})
		if err == nil {
			got[took.GetController()] = true
		} else if !fault.Is(err, fault.NotFound) {
			failures = append(failures, err)
		}
	}
	outcome := "no-seat"
	switch {
	case got[matches.Human] && got[matches.Bot]:
		outcome = "stopped-mix"
	case got[matches.Human]:
		outcome = "stopped"
	case got[matches.Bot]:
		outcome = "stopped-bot"
	}
	return p.done(fault.Join(failures...), outcome, pageOf(p.id(), playTab))
}

func (p *view) handBack() error {
	seats := slices.DeleteFunc(p.taken(), func(h *pb.HeldSeat) bool { return h.GetTarget().GetMatch() != p.posted.Get("match") })
	if len(seats) == 0 {
		return fault.New(fault.NotFound, "there is no seat to hand back: it has changed hands, or its match is over")
	}
	var failures []error
	for _, h := range seats {
		if _, err := p.owners.HandOverSeat(p.Context(), p.Player.Owner, &pb.HandOverSeatRequest{Target: h.GetTarget(), Commander: p.id()}); err != nil {
			failures = append(failures, err)
		}
	}
	return p.done(fault.Join(failures...), "handed-back", pageOf(p.id(), playTab))
}

func (p *view) withdraw() error {
	_, err := p.owners.WithdrawCommander(p.Context(), p.Player.Owner, &pb.WithdrawCommanderRequest{Commander: p.id()})
	return p.done(err, "withdrawn", p.here())
}

func seatQuery(t *pb.Target) string {
	return "?" + url.Values{"match": {t.GetMatch()}, "role": {t.GetRole()}}.Encode()
}

// askedSeat is the one that the query names, or nil if the commander does not have it now.
func (p *view) askedSeat() *pb.SeatConsole {
	query := p.R.URL.Query()
	for _, s := range p.seats {
		if s.GetTarget().GetMatch() == query.Get("match") && s.GetTarget().GetRole() == query.Get("role") {
			return s
		}
	}
	return nil
}

func (p *view) seatForm(s *pb.SeatConsole) *form.Settings {
	if p.answering("save-seat") {
		return form.ReadSettings(p.playing, "", s.GetState().GetSettings(), p.posted)
	}
	return form.ShowSettings(p.playing, "", s.GetState().GetSettings())
}

func (p *view) saveSeat() error {
	if err := p.readTab(); err != nil {
		return err
	}
	s := p.askedSeat()
	if s == nil {
		return fault.New(fault.NotFound, "that seat is not open to you now, so nothing was changed")
	}
	if err := p.unchanged(form.State(s.GetState().GetSettings())); err != nil {
		return err
	}
	f := p.seatForm(s)
	if status := p.unfinished(f.Controls()...); status != 0 {
		return p.render(status)
	}
	var err error
	if f.Changes() != nil {
		_, err = p.owners.SetSeatSettings(p.Context(), p.Player.Owner, &pb.SetSeatSettingsRequest{Target: s.GetTarget(), Settings: f.Changes()})
	}
	return p.done(err, "saved-seat", pageOf(p.id(), playTab))
}
