package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/seatline/seatline/internal/audit/card"
)

// Config says what to audit. Only URL and Token are needed.
type Config struct {
	URL, Token string
	// ExpectHash, if set, is the surfaceHash that the game must have.
	ExpectHash string
	// Progress is told of each step, in plain text.
	Progress func(step string)

	// Pace is the calls a second, SeatWait the patience for a seat, and Sleep how to pass time.
	Pace     float64
	SeatWait time.Duration
	Sleep    func(context.Context, time.Duration)

	// only, if set, names the steps to take.
	only []string
}

const (
	defaultPace     = 9
	defaultSeatWait = 30 * time.Second
)

type audit struct {
	Config
	*client
	*game
	// mark is a word that nothing served can hold by chance.
	mark string

	mu     sync.Mutex
	checks map[string]*check
	// stopped is why the server can no longer be asked.
	stopped error

	role string
	// unseated is why there is no seat in a running match, or nil.
	unseated error
	// plays is set if the server applies an intent that answers no turn.
	plays bool
	// owed is how long the seat's allowance of intents takes to refill.
	owed time.Duration
}

// Run audits a game. It returns an error only if there is nothing to put on a card.
func Run(ctx context.Context, cfg Config) (*card.Card, error) {
	address, err := url.Parse(cfg.URL)
	switch {
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		return nil, errors.New("the URL must be a game's MCP URL, such as https://HOST/g/STUDIO/GAME/mcp")
	case address.User != nil || address.RawQuery != "" || address.Fragment != "":
		return nil, errors.New("the URL goes on the card, so it can have no credentials, query or fragment")
	case cfg.Token == "" || strings.ContainsFunc(cfg.Token, func(r rune) bool { return r <= ' ' || r > '~' }):
		return nil, errors.New("the token must be a commander token or a seat token, with nothing around it")
	case cfg.ExpectHash != "" && !card.IsHash(cfg.ExpectHash):
		return nil, errors.New("the expected hash must be 64 lower-case hex digits")
	}
	cfg.Pace, cfg.SeatWait = cmp.Or(cfg.Pace, defaultPace), cmp.Or(cfg.SeatWait, defaultSeatWait)
	if cfg.Sleep == nil {
		cfg.Sleep = sleep
	}
	a := &audit{Config: cfg, mark: "zq"}
	for range 14 {
		a.mark += string(rune('a' + rand.IntN(26)))
	}
	err = a.run(ctx)
	if a.client != nil {
		a.close()
		a.tell("letting the rate limit refill")
		a.Sleep(ctx, max(callRefill, a.owed))
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, errors.New(a.plain(err.Error()))
	}
	return a.card(), nil
}

func (a *audit) run(ctx context.Context) error {
	if err := a.study(ctx); err != nil {
		return err
	}
	if a.unseated = a.takeSeat(ctx); errors.Is(a.unseated, errChanged) {
		// A match keeps the version that it began with, which need not be the promoted one.
		a.tell("the seat is in another version of the game; starting again")
		a.close()
		if err := a.study(ctx); err != nil {
			return err
		}
		a.unseated = a.takeSeat(ctx)
	}
	// A match may end at any time, so what needs one comes first. What could end it comes last.
	a.step(ctx, observations, a.observe)
	a.step(ctx, matchData, a.readMatchData)
	a.step(ctx, staleTurn, a.answerNoTurn)
	a.step(ctx, pastBounds, a.intentsPastBounds)
	a.step(ctx, atBounds, a.intentsAtBounds)
	a.step(ctx, intentRoles, a.othersIntents)
	for _, scope := range a.scopes {
		a.step(ctx, scopePrefix+scope, func(ctx context.Context, c *check) error { return a.withoutScope(ctx, c, scope) })
	}
	a.step(ctx, arguments, a.arguments)
	a.step(ctx, roles, a.othersRoles)
	a.step(ctx, modes, a.undeclaredModes)
	a.step(ctx, credentials, a.withoutCredentials)
	a.step(ctx, bodySize, a.oversizedBody)
	a.step(ctx, report, a.practise)
	a.step(ctx, callRate, a.floodCalls)
	a.step(ctx, markedText, a.sendMarks)
	a.step(ctx, intentRate, a.floodIntents)
	a.step(ctx, events, a.listen)
	// The end of the match can bring a report as late as this.
	if c := a.checks[report]; c != nil && c.tried == 0 {
		c.unfinished = cmp.Or(c.unfinished, errors.New("the match did not end during the audit, and no practice run gave one"))
	}
	return nil
}

// study connects, learns the game, and reads all of its surface.
func (a *audit) study(ctx context.Context) error {
	a.checks, a.game, a.role = map[string]*check{}, &game{}, ""
	if err := a.connect(ctx); err != nil {
		return fmt.Errorf("cannot open %s: %w", a.URL, err)
	}
	if err := a.learn(ctx); err != nil {
		return fmt.Errorf("%s does not answer as a Seatline game does: %w", a.URL, err)
	}
	if a.ExpectHash != "" {
		a.check(expectedHash).expect(a.hash == a.ExpectHash, "the game's surfaceHash is %s", a.hash)
	}
	a.step(ctx, surfaceHash, a.recompute)
	return nil
}

// step runs one check. An error is the reason that it could not be finished.
func (a *audit) step(ctx context.Context, id string, run func(context.Context, *check) error) {
	if a.only != nil && !slices.Contains(a.only, id) {
		return
	}
	c := a.check(id)
	if c.unfinished = cmp.Or(ctx.Err(), a.stop(nil)); c.unfinished == nil {
		a.tell("checking " + id)
		c.unfinished = run(ctx, c)
	}
}

func (a *audit) tell(step string) {
	if a.Progress != nil {
		a.Progress(a.plain(step))
	}
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
