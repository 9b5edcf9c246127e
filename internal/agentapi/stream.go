package agentapi

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
)

const (
	// These two are for a whole replica. A stranger is a socket that has yet to show its token.
	maxStreams, maxStrangers = 10_000, 256
	authWait                 = 5 * time.Second
	// streamWait is the longest that a stream is silent. It is short enough to keep a ready mark.
	streamWait = 20 * time.Second
)

var (
	errNoAuth       = fault.New(fault.BadToken, `send the header Authorization: Bearer TOKEN, or {"type":"auth","token":TOKEN} as the first message`)
	errTooMany      = fault.New(fault.Busy, "this replica has its limit of streams; connect again shortly")
	errNewerStream  = fault.New(fault.Forbidden, "a newer stream has taken this role")
	errNewGrant     = fault.New(fault.OutOfScope, "your roles or scopes have changed; connect again")
	errOtherVersion = fault.New(fault.ModeUnavailable, "the game's version has changed; connect again")
)

// streams serves the WebSocket of programs that act at tick rate.
type streams struct {
	*edge
	open, strangers atomic.Int64
}

// stream is one program's hold on one role.
type stream struct {
	*socket
	granted string
	// seat is the one that the program was last shown. An act never goes to any other.
	seat atomic.Pointer[commanders.Seat]
	// tasks end with the stream, and a failure of one ends it.
	tasks sync.WaitGroup
	end   context.CancelCauseFunc
}

func (all *streams) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ctx, end := context.WithCancelCause(r.Context())
	defer end(nil)
	defer context.AfterFunc(all.Stopping, func() { end(errStopping) })()
	c := &call{edge: all.edge, ctx: ctx, token: bearer(r)}
	err := checkOrigin(all.PublicURL, r)
	if err == nil && c.token != "" {
		err = c.identify(r)
	}
	defer all.open.Add(-1)
	if all.open.Add(1) > maxStreams || c.token == "" && all.strangers.Load() >= maxStrangers {
		err = errTooMany
	}
	if err != nil {
		all.refuse(w, r, err)
		return
	}
	socket, err := all.accept(w, r)
	if err != nil {
		return // it has been answered
	}
	s := &stream{socket: socket, end: end}
	if c.token == "" {
		all.strangers.Add(1)
		if c.token, err = socket.readToken(); err == nil {
			err = c.identify(r)
		}
		all.strangers.Add(-1)
	}
	if err == nil {
		err = s.run(c, r.URL.Query().Get("role"))
	}
	end(err)
	socket.close(ctx)
	s.tasks.Wait()
}

// identify authenticates the token for the game in the URL.
func (c *call) identify(r *http.Request) (err error) {
	if c.agent, err = c.Commanders.Authenticate(c.ctx, c.token); err != nil {
		return err
	}
	if !belongs(c.agent, r) {
		return commanders.ErrBadToken
	}
	return c.checkRate(&request{http: c.ctx, agent: c.agent}, false)
}

func (s *stream) run(c *call, role string) (err error) {
	if c.surface, err = c.Tenants.Version(c.ctx, c.agent.Tenant, c.agent.Game, c.agent.Version()); err != nil {
		return err
	}
	if c.surface.Manifest.Control.Stream == nil {
		return fault.New(fault.ModeUnavailable, "this game has no stream")
	}
	if c.role, err = c.agent.Role(role); err != nil {
		return err
	}
	defer c.Commanders.Calling(c.ctx, c.agent)()
	s.granted = c.grant()
	s.seat.Store(c.open())
	s.claimRole(*c)
	reader := newStreamReader(s, *c)
	s.start(reader.run)
	s.start(func() error { return s.keepPace(reader.ctx) })
	return s.push(c)
}

func (s *stream) start(task func() error) {
	s.tasks.Go(func() {
		defer matches.Contain(s.Log, func() { s.end(errors.New("a stream's task panicked")) })
		if err := task(); err != nil {
			s.end(err)
		}
	})
}

// claimRole ends the role's older stream, on any replica. So a program can come back before its dead socket is noticed.
func (s *stream) claimRole(c call) {
	key, id := "stream/"+commanders.Topic(c.agent.Tenant, c.agent.Commander)+"/"+c.role, rand.Text()
	claimed, stop := s.Ephemeral.Watch(key)
	s.Ephemeral.Push(c.ctx, key, []byte(id), 1, time.Minute)
	s.Ephemeral.Wake(c.ctx, key)
	s.start(func() error {
		defer stop()
		for {
			select {
			case <-c.ctx.Done():
				return nil
			case <-claimed:
			}
			if newest := s.Ephemeral.Items(c.ctx, key); len(newest) > 0 && string(newest[0]) != id {
				return errNewerStream
			}
		}
	})
}
