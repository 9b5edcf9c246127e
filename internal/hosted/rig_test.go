package hosted_test

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/hosted"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/policyrunner"
)

const (
	realtime = "realtime"
	lockstep = "lockstep"
)

var west = matches.SeatID{Team: "west", Role: "lead"}

// rig is a module and a real match, each of which can be lost and taken up again.
type rig struct {
	*life
	t      require.TestingT
	module policyrunner.Program
	match  *pb.Match
	store  *memory
	keys   int
}

// life is one worker's time with the match.
type life struct {
	*matches.Match
	stop    context.CancelFunc
	running sync.WaitGroup
	played  chan error

	mu     sync.Mutex
	frames []*pb.Frame
	log    bytes.Buffer
}

// newRig seats a ready agent or a busy bot in the west, and a busy bot in the east.
func newRig(t require.TestingT, module policyrunner.Program, clock, options, westController string) *rig {
	r := &rig{t: t, module: module, match: &pb.Match{Id: "m", Clock: clock, Seed: 7, Options: options}, store: &memory{}}
	r.store.roster.Revision = 1
	for i, controller := range []string{westController, matches.Bot} {
		o := matches.Occupant{
			Seat: matches.SeatID{Team: pile.Teams.Values[i], Role: "lead"}, Controller: controller,
			Settings: settings.Fill(pile, &pb.Settings{BotLevel: new("busy")}),
		}
		if controller == matches.Agent {
			o.Commander, o.Name, o.Credentialed, o.Ready = "c_1", "Scout", true, true
		}
		r.store.roster.Seats = append(r.store.roster.Seats, o)
		r.match.Seats = append(r.match.Seats, o.Unheld())
	}
	return r
}

// hold takes the match up under the next epoch.
func (r *rig) hold() {
	store, began := holding{memory: r.store}, time.Now()
	var snapshot matches.Snapshot
	r.store.with(func() {
		r.store.epoch++
		store.epoch, snapshot = r.store.epoch, r.store.snapshot
	})
	ctx, stop := context.WithCancel(context.Background())
	roster, _ := store.Roster(ctx)
	l := &life{stop: stop, played: make(chan error, 1), Match: matches.New(matches.Config{
		Manifest: pile, ID: "m", Seed: r.match.GetSeed(), Lockstep: r.match.GetClock() == lockstep, AbandonAfter: 2 * time.Minute,
		Epoch: store.epoch, Snapshot: snapshot, Roster: roster, Store: store, Engine: engine,
		Reachable: func() time.Time { return began }, Log: slog.New(slog.DiscardHandler),
	})}
	cfg := r.config(l, r.store.past())
	cfg.Log = slog.New(slog.NewTextHandler(l, nil))
	l.running.Go(func() { l.Run(ctx) })
	l.running.Go(func() { l.played <- hosted.Play(ctx, cfg) })
	r.life = l
}

func (r *rig) config(link hosted.Link, past hosted.Past) hosted.Config {
	return hosted.Config{
		Engine: engine, Manifest: pile, Module: r.module, Match: r.match, Link: link, Past: past, Log: slog.New(slog.DiscardHandler),
	}
}

// lose ends the present life as a worker's death would: nothing more is stored.
func (r *rig) lose() {
	r.store.with(func() { r.store.epoch++ })
	r.stop()
	r.running.Wait()
}

// finish waits for the match to end, and returns its result.
func (r *rig) finish() (result *pb.MatchResult) {
	err := <-r.played
	r.lose()
	require.NoError(r.t, err)
	r.store.with(func() { result = r.store.end.Result })
	return result
}

func (l *life) Deliver(from matches.Carrier, up *pb.MatchUplink) error {
	err := l.Match.Deliver(from, up)
	l.mu.Lock()
	defer l.mu.Unlock()
	if err == nil {
		l.frames = append(l.frames, up.GetFrames()...)
	}
	return err
}

func (l *life) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.log.Write(p)
}

func (l *life) sent() []*pb.Frame {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.frames)
}

func (l *life) tick() int64 {
	frames := l.sent()
	return frames[len(frames)-1].GetTick()
}

func (r *rig) caller() (c matches.Caller) {
	r.store.with(func() { c = matches.Caller{Seat: west, Commander: "c_1", Revision: r.store.roster.Revision} })
	return c
}

func (r *rig) revise(change func(*matches.Occupant)) {
	r.store.with(func() {
		change(&r.store.roster.Seats[0])
		r.store.roster.Revision++
	})
	_, err := r.Sync(context.Background(), r.caller().Revision)
	require.NoError(r.t, err)
}

func (r *rig) act(decision int64, intent string) matches.Ack {
	r.keys++
	acks, err := r.Act(context.Background(), matches.ActRequest{
		Caller: r.caller(), Key: fmt.Sprint(r.keys), Decision: decision, Intents: [][]byte{[]byte(intent)},
	})
	require.NoError(r.t, err)
	return acks[0]
}

func (r *rig) observe() string {
	page, err := r.Observe(context.Background(), matches.ObserveRequest{Caller: r.caller()})
	require.NoError(r.t, err)
	return string(page.Observation)
}

func (r *rig) wait() *matches.News {
	result, err := r.Wait(context.Background(), matches.WaitRequest{Caller: r.caller(), Millis: 1000, SawStart: true})
	require.NoError(r.t, err)
	return result.News
}

// pass lets time go by on synctest's clock, and then all that it set off.
func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}
