package operators

import (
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
	q, id := s.Store.For(c.Tenant), store.NewID("ae")
	section, _, _ := strings.Cut(c.Action, ".")
	if err := q.CreateAuditEntry(ctx, db.CreateAuditEntryParams{
		Entry: id, Game: c.Game, Actor: c.By.ID, ActorName: c.By.Name, Address: c.Address, Section: section, Action: c.Action, Target: scrub(c.Target),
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
