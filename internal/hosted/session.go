package hosted

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner"
)

// session is a module's part in one match: its two instances, their fuel and log, and how they failed.
type session struct {
	ctx      context.Context
	engine   *policyrunner.Engine
	manifest *manifest.Manifest
	program  policyrunner.Program
	// fromFile says that the inputs are a replay's, which nothing has held to the manifest.
	fromFile bool

	game, bots *module // bots is nil until a seat needs one
	tick       int64
	tickFuel   int64 // used since the last step
	totalFuel  int64

	log *slog.Logger
	// quietUntil keeps a replay from logging everything a second time.
	quietUntil int64
	logged     int
	lastLines  []string

	failure error
	// onFailure is called before the panic, so that the SDK does not log a Go stack for a studio's fault.
	onFailure func()
}

// fail ends the match. An adapter's methods return no errors, so it unwinds to the SDK, or to guarded.
func (s *session) fail(err error) {
	if failure, ok := errors.AsType[*policyrunner.Error](err); ok && failure.Logs == nil {
		failure.Logs = s.lastLines
	}
	s.failure = err
	if s.onFailure != nil {
		s.onFailure()
	}
	panic(err)
}

// guarded runs work outside the SDK, and returns the failure that stopped it.
func (s *session) guarded(work func()) (err error) {
	defer func() {
		if err = s.failure; err != nil {
			_ = recover()
		}
	}()
	work()
	return nil
}

func (s *session) load(seed uint64) *module {
	m, err := load(s.ctx, s.engine, s.program, seed)
	if err != nil {
		s.fail(err)
	}
	s.takeLogs(m)
	return m
}

// call makes one call, outside the tick's fuel.
func (s *session) call(m *module, fuel int64, method string, args ...string) []byte {
	reply, err := m.call(fuel, method, args...)
	s.totalFuel += m.used
	s.takeLogs(m)
	if err != nil {
		s.fail(err)
	}
	return reply
}

// work makes one call as part of the tick.
func (s *session) work(m *module, method string, args ...string) []byte {
	reply := s.call(m, callFuel, method, args...)
	s.charge(method, m.used)
	return reply
}

func (s *session) charge(method string, fuel int64) {
	if s.tickFuel += fuel; s.tickFuel > tickFuel {
		s.fail(&policyrunner.Error{
			Code: policyrunner.Timeout, Message: fmt.Sprintf("%s: tick %d ran past its budget of %d fuel, with its bots and intents", method, s.tick, tickFuel),
		})
	}
}

func (s *session) takeLogs(m *module) {
	for _, line := range m.guest.TakeLogs() {
		s.lastLines = append(s.lastLines[max(0, len(s.lastLines)+1-logLinesPerCall):], line)
		if s.tick < s.quietUntil || s.logged == logLinesPerMatch {
			continue
		}
		s.log.Info("module log", "tick", s.tick, "line", line)
		if s.logged++; s.logged == logLinesPerMatch {
			s.log.Warn("the module has logged all that one match may; further lines are dropped", "lines", logLinesPerMatch)
		}
	}
}

func (s *session) close() {
	s.game.close()
	s.bots.close()
}
