package ladder

import (
	"errors"
	"fmt"
	"sync"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matchlog/logfile"
	"github.com/seatline/seatline/web/console"
)

// maxChecks run at once in one api. Each keeps a core busy for as long as its log takes.
const maxChecks = 2

// checks holds the studios whose logs are being verified.
type checks struct {
	mu      sync.Mutex
	studios map[string]bool
}

func (c *checks) begin(studio string) (end func(), err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.studios[studio] || len(c.studios) >= maxChecks {
		return nil, fault.New(fault.RateLimited, "another verification is running; try again when it has ended")
	}
	c.studios[studio] = true
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.studios, studio)
	}, nil
}

// finding is the stream's one event.
type finding struct {
	Sound bool   `json:"sound"`
	Text  string `json:"text"`
}

func (s *section) verify(v *console.Visit, events *console.Events) error {
	end, err := s.checks.begin(v.Tenant.Studio)
	if err != nil {
		return err
	}
	report, err := s.log.Verify(v.Context(), v.Tenant, v.Game.ID)
	end()
	if failure, ok := errors.AsType[*logfile.Failure](err); ok {
		failure.Line = 0 // of a file that the operator has not seen
		return events.Send("finding", finding{Text: "The log is not sound: " + failure.Error() + "."})
	} else if err != nil {
		return err
	}
	return events.Send("finding", finding{true, fmt.Sprintf("The log is sound, up to row %s. Matches: %s. Amendments: %s.",
		console.Count(report.Checkpoint.Size-1), console.Count(report.Matches), console.Count(report.Amendments))})
}
