package operators

import (
	"cmp"
	"context"
	"regexp"
	"strings"
	"time"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

const (
	// OK is the outcome of an action that did not fail.
	OK         = "ok"
	maxTarget  = 300
	settleWait = 5 * time.Second
	// maxScan is how many entries one page looks through.
	maxScan = 5000
)

var secretText = regexp.MustCompile(`sl_[a-z]+_(test|live)_\w+`)

// Change is one action, as the audit trail keeps it.
type Change struct {
	Tenant store.Tenant
	By     Operator
	// Action is "SECTION.VERB", such as "agents.rotate".
	Game, Address, Action, Target string
}

// Record writes a change to the trail, and only then calls act, so that nothing is ever changed
// unrecorded. act may set the change's Target. Its error is the entry's outcome, and is returned.
func (s *Service) Record(ctx context.Context, c *Change, act func() error) error {
	return record(ctx, s.Store.For(c.Tenant), c, act)
}

func record(ctx context.Context, q *db.Queries, c *Change, act func() error) error {
	id := store.NewID("ae")
	if err := q.CreateAuditEntry(ctx, db.CreateAuditEntryParams{
		Entry: id, Game: c.Game, Actor: c.By.ID, ActorName: c.By.Name, Address: c.Address, Action: c.Action, Target: scrub(c.Target),
	}); err != nil {
		return err
	}
	err, outcome := act(), OK
	if err != nil {
		outcome = string(fault.From(err).Code)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), settleWait)
	defer cancel()
	// The action stands even if this fails. Its entry then has no outcome.
	_, _ = q.SettleAuditEntry(ctx, db.SettleAuditEntryParams{Entry: id, Target: scrub(c.Target), Outcome: outcome})
	return err
}

// scrub makes any text fit to keep for ever.
func scrub(target string) string {
	letters := []rune(secretText.ReplaceAllString(strings.ReplaceAll(target, "\x00", ""), "[secret]"))
	return string(letters[:min(len(letters), maxTarget)])
}

// Entry is a change as it was recorded. Its Outcome is [OK], an error's code, or empty if that is not known.
type Entry struct {
	ID          string    `json:"id"`
	At          time.Time `json:"at"`
	Environment string    `json:"environment"`
	Game        string    `json:"game"`
	Actor       string    `json:"actor"`
	ActorName   string    `json:"actorName"`
	Address     string    `json:"address"`
	Action      string    `json:"action"`
	Target      string    `json:"target"`
	Outcome     string    `json:"outcome"`
}

// Filter selects part of a trail. An empty field selects everything.
type Filter struct {
	// Action is the start of an action's name. Words are part of it, of the actor's name or of the target.
	Actor, Environment, Action, Words string
	// Before is an entry's ID.
	Before string
	Limit  int32
}

// Trail returns a studio's entries, from the newest, and the next page's Before if there may be more.
// A page of a narrow filter can be short, or empty, and still have a next.
func (s *Service) Trail(ctx context.Context, studio string, f Filter) (all []Entry, next string, err error) {
	rows, err := s.Store.For(home(studio)).ListAuditEntries(ctx, db.ListAuditEntriesParams{
		Actor: f.Actor, Environment: f.Environment, Action: f.Action, Words: f.Words, Scan: maxScan, PageSize: f.Limit + 1,
		Before: cmp.Or(f.Before, "b"), // "b" sorts after every entry's id
	})
	for i, r := range rows {
		if i > 0 && i == int(f.Limit) && r.Hit {
			return all, rows[i-1].ID, nil
		}
		if r.Hit {
			all = append(all, Entry{r.ID, r.At, r.Environment, r.Game, r.Actor, r.ActorName, r.Address, r.Action, r.Target, r.Outcome})
		}
		if r.Last {
			next = r.ID
		}
	}
	return all, next, err
}
