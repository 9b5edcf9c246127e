package tag

import (
	"math/rand/v2"

	"github.com/seatline/seatline/sdk/go/game"
)

// partnerStart is on the edge, which no wall touches.
var partnerStart = cell{0, height - 4}

type gem struct {
	cell
	value int
}

// side is what a team's pieces share.
type side struct {
	team    Team
	facing  int
	rival   *side
	players []*player
	report  Report
}

// player is one piece on the field.
type player struct {
	*side
	role   Role
	seat   game.SeatInfo
	style  DirectiveStyle
	noDash bool

	at                     cell
	stride, frozen, dashIn int
	stops                  []cell // the order; while chasing, the place to search
	chasing                bool
	heading                cell // the order, after steer
	wentAcross             bool // the last step was along x

	// What the other side knows of this piece.
	knownAt cell
	seenAt  int
	visible bool

	points int // its part of the score
	events []Event
}

func (p *player) dashing() bool { return p.dashIn > dashCooldown-dashTicks }

// rivals returns the rival that p's side saw last, or the nearer of two seen at once; and the other, if there is one.
func (p *player) rivals() (first, second *player) {
	if len(p.rival.players) == 1 {
		return p.rival.players[0], nil
	}
	a, b := p.rival.players[0], p.rival.players[1]
	if b.seenAt > a.seenAt || b.seenAt == a.seenAt && squared(p.at, b.knownAt) < squared(p.at, a.knownAt) {
		return b, a
	}
	return a, b
}

// world is one match of Tag.
type world struct {
	arena       *arena
	dice        *rand.PCG
	rng         *rand.Rand
	tick, ticks int
	red, blue   *side
	players     []*player // red's and blue's player, and then their partners if they play
	it          *side
	swapIn      int
	gems        []gem
}

func newWorld(seed int64, ticks int, partners bool) *world {
	w := &world{dice: rand.NewPCG(uint64(seed), 0), ticks: ticks, swapIn: swapTicks}
	w.rng = rand.New(w.dice)
	w.arena = newArena(w.rng)
	w.red, w.blue = &side{team: TeamRed, facing: 1}, &side{team: TeamBlue, facing: -1}
	w.red.rival, w.blue.rival = w.blue, w.red
	w.field(RolePlayer, redStart)
	if partners {
		w.field(RolePartner, partnerStart)
	}
	w.it = w.players[w.rng.IntN(2)].side
	for _, value := range gemValues {
		w.gems = append(w.gems, gem{w.freeCell(), value})
	}
	return w
}

func (w *world) field(role Role, at cell) {
	for _, s := range []*side{w.red, w.blue} {
		p := &player{side: s, role: role, style: DirectiveStyleBalanced, at: at, knownAt: at}
		s.players, w.players = append(s.players, p), append(w.players, p)
		at = at.opposite()
	}
}

func (w *world) side(team string) *side {
	if Team(team) == TeamRed {
		return w.red
	}
	return w.blue
}

// player is a seat's piece. A partner that is not fielded gets its player's, to look through.
func (w *world) player(seat game.Seat) (p *player, fielded bool) {
	players := w.side(seat.Team).players
	if Role(seat.Role) == RolePlayer {
		return players[0], true
	}
	return players[len(players)-1], len(players) > 1
}
