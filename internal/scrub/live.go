package scrub

import (
	"context"
	"errors"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/cluster"
	"github.com/seatline/seatline/internal/matches"
)

const (
	// watchFor is how long one call waits for a view, and so how long a game may take over its first debug view.
	watchFor = 2 * time.Second
	// Looks are this far apart at least, however fast a lockstep game runs.
	viewEvery, seatEvery, asleepEvery = 50 * time.Millisecond, 200 * time.Millisecond, time.Second
)

// The states of a [Sight].
const (
	Shown   = "shown"
	Waiting = "waiting" // nothing has come for this perspective
	Lacking = "lacking" // the game has no observer's view, and no debug view that may be asked for
	Asleep  = "asleep"
	Ended   = "ended"
)

// Sight is news of a live perspective. Only one that is Shown has more than its state.
type Sight struct {
	State string `json:"state"`
	// Source is "debug", "observer", "view" or "observation".
	Source string         `json:"source,omitzero"`
	Tick   int64          `json:"tick"`
	Data   jsontext.Value `json:"data,omitzero"`
	// To and MatchData are as in [matches.Delivered].
	To        string         `json:"to,omitzero"`
	MatchData jsontext.Value `json:"matchData,omitzero"`
}

// Follow sends each change of a perspective until it has sent Ended or Lacking, ctx ends, or a call fails.
func (s *Service) Follow(ctx context.Context, sub *Subject, send func(Sight) error) error {
	f := &follower{Subject: sub, router: s.Router, at: cluster.Address{Tenant: sub.Tenant, Match: sub.Match.GetId()}}
	// A module that runs out of fuel or memory in debugView fails its match, and looking must change nothing.
	f.lacking = sub.Match.GetHosted()
	look, every := f.god, viewEvery
	if sub.Role != "" {
		look, every = f.seat, seatEvery
	} else if sub.Team != "" {
		look = f.view
	}
	for state := ""; ; {
		sight, err := look(ctx)
		if errors.Is(err, cluster.ErrEnded) {
			return send(Sight{State: Ended})
		} else if err != nil {
			return err
		}
		if sight.Data != nil || sight.State != Shown && sight.State != state {
			if err := send(sight); err != nil {
				return err
			}
		}
		pause := every
		switch state = sight.State; state {
		case Lacking:
			return nil
		case Asleep:
			pause = asleepEvery
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// follower's looks return a sight that is Shown and has no data when nothing has changed.
type follower struct {
	*Subject
	router *cluster.Router
	at     cluster.Address
	// serial is that of the last view or observation, and debugSerial that of the last debug view.
	serial, debugSerial int64
	// silent means that the game has not answered the request for a debug view, as an older SDK never will.
	silent, lacking bool
}

func (f *follower) view(ctx context.Context) (Sight, error) {
	shot, err := cluster.Watch.Call(ctx, f.router, f.at, matches.WatchRequest{Team: f.Team, After: f.serial, Millis: watchFor.Milliseconds()})
	if f.serial = max(f.serial, shot.Serial); f.serial == 0 {
		return Sight{State: Waiting}, err
	}
	sight := Sight{State: Shown, Source: "view", Tick: shot.Tick, Data: shot.View}
	if f.Team == "" {
		sight.Source = "observer"
	}
	return sight, err
}

func (f *follower) god(ctx context.Context) (Sight, error) {
	hasObserver := f.Manifest.Observer != nil
	if !f.lacking {
		req := matches.WatchRequest{After: f.debugSerial, Millis: watchFor.Milliseconds()}
		if f.silent && hasObserver {
			req.Millis = 0
		}
		shot, err := cluster.WatchDebug.Call(ctx, f.router, f.at, req)
		if f.debugSerial = max(f.debugSerial, shot.Serial); err != nil || f.debugSerial > 0 && !shot.Lacking {
			return Sight{State: Shown, Source: "debug", Tick: shot.Tick, Data: shot.View}, err
		}
		f.silent, f.lacking = true, shot.Lacking
	}
	switch {
	case hasObserver:
		return f.view(ctx)
	case !f.lacking:
		return Sight{State: Waiting}, nil
	}
	return Sight{State: Lacking}, nil
}

func (f *follower) seat(ctx context.Context) (Sight, error) {
	last, err := cluster.Delivered.Call(ctx, f.router, f.at, matches.DeliveredRequest{Seat: matches.SeatID(f.Perspective), Known: f.serial})
	if last == nil {
		return Sight{State: Asleep}, err
	}
	if f.serial = last.Serial; f.serial == 0 {
		return Sight{State: Waiting}, err
	}
	return Sight{State: Shown, Source: "observation", Tick: last.Tick, Data: last.View, To: last.To, MatchData: last.MatchData}, err
}
