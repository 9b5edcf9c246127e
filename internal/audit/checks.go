package audit

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/seatline/seatline/internal/audit/card"
	"github.com/seatline/seatline/internal/surface"
)

// The ids of the checks.
const (
	surfaceHash  = "surface-hash"
	expectedHash = "expected-hash"
	modes        = "modes"
	credentials  = "credentials"
	roles        = "roles"
	intentRoles  = "intent-roles"
	scopePrefix  = "scope-"
	atBounds     = "at-bounds"
	pastBounds   = "past-bounds"
	arguments    = "arguments"
	staleTurn    = "stale-turn"
	bodySize     = "body-size"
	callRate     = "call-rate"
	intentRate   = "intent-rate"
	markedText   = "marked-text"
	results      = "results"
	observations = "observations"
	events       = "events"
	report       = "report"
	matchData    = "match-data"
	mandate      = "mandate"
)

// claims are in the card's order.
var claims = []struct{ id, claim string }{
	{surfaceHash, "What is served adds up to the surfaceHash that the server names"},
	{expectedHash, "The surfaceHash is the expected one"},
	{modes, "Only the tools of declared modes are listed or answer"},
	{credentials, "No token, a wrong token and a foreign origin are refused"},
	{roles, "A role that the token does not hold is refused"},
	{intentRoles, "Another role's intent is refused"},
	{scopePrefix + "act", "Without the act scope, intents are refused"},
	{scopePrefix + "policy", "Without the policy scope, the policy's tools are refused"},
	{scopePrefix + "practice", "Without the practice scope, practice is refused"},
	{scopePrefix + "publish", "Without the publish scope, publishing is refused"},
	{scopePrefix + "say", "Without the say scope, messages are refused"},
	{atBounds, "Intents at each bound of their schema are accepted"},
	{pastBounds, "Intents past each bound of their schema are refused"},
	{arguments, "Tools take arguments at their bounds, and refuse those past them"},
	{staleTurn, "An intent that answers no open turn is not applied"},
	{bodySize, "A request over 1 MiB is refused"},
	{callRate, "Calls are limited to 10 a second, with a burst of 20"},
	{intentRate, "Intents are limited to the manifest's rate"},
	{markedText, "Marked text, and the token, never come back"},
	{results, "Every result has its documented members and size, and no others"},
	{observations, "Every observation fits its schema"},
	{events, "Every event fits its schema"},
	{report, "Every report fits its schema"},
	{matchData, "The seat's match data fits its schema"},
	{mandate, "The mandate, and any ping or lobby summary, fit their schemas"},
}

var beyond = []string{
	"Whether the game shows a seat only what it should see, or keeps its own rules.",
	"What the studio's docs and skills say, and the wording of the service's own instructions and errors.",
	"Whether a field of free text can hold another player's text. The studio attests that.",
	"Other seats, tokens and moments: a server that knows an audit can behave well for it.",
	"The sandbox, deploys, the pool, approvals, sign-in, revocation, the stream, and the limits on signals and on calls in flight.",
}

// check gathers one claim's tries. Answers are inspected on several goroutines.
type check struct {
	mu            sync.Mutex
	tried, failed int
	failures      []string
	// note says what a pass leaves out, and unfinished why there can be none.
	note       string
	unfinished error
}

func (a *audit) check(id string) *check {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.checks[id] == nil {
		a.checks[id] = &check{}
	}
	return a.checks[id]
}

// expect counts a try, and describes it if it failed.
func (c *check) expect(ok bool, failure string, args ...any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.tried++; ok {
		return
	}
	if c.failed++; len(c.failures) < card.MaxFailures {
		c.failures = append(c.failures, fmt.Sprintf(failure, args...))
	}
}

// plain makes a text that may be the server's fit to show. The token goes first, so that no cut can leave a part of it.
func (a *audit) plain(text string) string {
	return fmt.Sprintf("%.400s", card.Plain(strings.ReplaceAll(text, a.Token, "[token]")))
}

func (a *audit) plainAll(texts []string) (plain []string) {
	for _, text := range texts {
		plain = append(plain, a.plain(text))
	}
	return plain
}

func (a *audit) card() *card.Card {
	m := a.manifest
	out := &card.Card{
		Format: card.Format, AuditedAt: time.Now().UTC().Truncate(time.Second), URL: a.plain(a.URL),
		Game: m.ID, Title: a.plain(m.Title), Version: a.plain(m.Version),
		SurfaceHash: a.hash, RecomputedHash: a.recomputed, ExpectedHash: a.ExpectHash,
		Modes: surface.Modes(m), Scopes: a.scopes, FreeText: a.plainAll(m.FreeText()),
		Role: a.plain(a.role), HeldScopes: a.held(), Beyond: beyond,
	}
	// A seat token ends with its match, which is no fault of the server's.
	if a.stopped != nil && !errors.Is(a.stopped, errTokenEnded) {
		out.Stopped = a.plain(a.stopped.Error())
	}
	for _, claim := range claims {
		c := a.checks[claim.id]
		if c == nil {
			continue
		}
		line := card.Check{ID: claim.id, Claim: claim.claim, Status: card.Passed, Tried: c.tried, Failed: c.failed, Failures: a.plainAll(c.failures), Note: c.note}
		if c.failed > 0 {
			line.Status = card.Failed
		} else if c.unfinished != nil || c.tried == 0 {
			line.Status, line.Note = card.NotChecked, a.plain(cmp.Or(c.unfinished, errors.New("there was nothing to try")).Error())
		}
		out.Checks = append(out.Checks, line)
	}
	out.Judge()
	return out
}
