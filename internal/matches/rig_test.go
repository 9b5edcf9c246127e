package matches_test

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/policyrunner"
)

const tickLength = 100 * time.Millisecond

var (
	lead = matches.SeatID{Team: "west", Role: "lead"}
	// rich is duel with sequences, a stream, pauses and signals.
	duel, rich *manifest.Manifest
	engine     *policyrunner.Engine
)

func TestMain(m *testing.M) {
	data, err := os.ReadFile("testdata/manifest.json")
	if err == nil {
		duel, err = manifest.Parse(data)
	}
	if err == nil {
		rich, err = manifest.Parse([]byte(strings.Replace(string(data), `"control": {`, `"signals": {
			"kinds": {"cover": {"roles": ["lead"], "params": {}, "doc": "Cover me."}}, "cards": {"scout": [{"kind": "cover"}]}},
			"control": {"sequence": {"maxSteps": 8, "maxTicksAhead": 900, "minSpacingTicks": 1}, "stream": {"maxHz": 5, "intentsPerTick": 1},
			"pausable": {"maxPauseSeconds": 600}, "signals": {"perSecond": 1, "burst": 2, "maxOpen": 2, "ttlTicks": 50, "keepTicks": 10},`, 1)))
	}
	if err == nil {
		engine, err = policyrunner.Open(context.Background(), policyrunner.Config{})
	}
	if err != nil {
		panic(err)
	}
	defer engine.Close()
	m.Run()
}

// rig is one match with an agent in its first seat and bots in the rest, on a fake clock.
type rig struct {
	*matches.Match
	t         *testing.T
	store     *memory
	game      *game
	reachable func() time.Time
	release   context.CancelFunc
	running   sync.WaitGroup
	// cut keeps the link from carrying anything, either way.
	cut    bool
	hosted bool
	job    *matches.Job
	keys   int
	// configure edits each holder's configuration.
	configure func(*matches.Config)
	commander string
}

func bubble(t *testing.T, test func(*rig)) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		r := &rig{t: t, game: &game{}, commander: "c_1", configure: func(*matches.Config) {}, reachable: func() time.Time { return began }, store: &memory{
			chunks: map[int64]string{}, code: map[int]matches.SavedPolicy{}, roster: matches.Roster{Revision: 1},
		}}
		for _, team := range duel.Teams.Values {
			for _, role := range duel.Roles.Values {
				r.store.roster.Seats = append(r.store.roster.Seats,
					matches.Occupant{Seat: matches.SeatID{Team: team, Role: role}, Controller: matches.Bot, Settings: settings.Fill(duel, nil)})
			}
		}
		first := &r.store.roster.Seats[0]
		first.Controller, first.Commander, first.Name, first.Credentialed = matches.Agent, "c_1", "Scout", true
		test(r)
	})
}

// richly is bubble on the manifest that has every mode.
func richly(t *testing.T, test func(*rig)) {
	bubble(t, func(r *rig) {
		r.configure = func(cfg *matches.Config) { cfg.Manifest = rich }
		test(r)
	})
}

// sync makes the holder read the roster, and the game hear of it.
func (r *rig) sync() {
	r.t.Helper()
	must(r, func() (int64, error) { return r.Sync(r.t.Context(), r.caller().Revision) })
	r.exchange()
}

func (r *rig) console() *pb.SeatConsole {
	r.t.Helper()
	return must(r, func() (*pb.SeatConsole, error) { return r.Console(r.t.Context(), r.caller()) })
}

// hold takes the match up under the next epoch, as a new worker would. The last holder is not told.
func (r *rig) hold() {
	var epoch int64
	r.store.with(func() { r.store.epoch++; epoch = r.store.epoch })
	store := holding{r.store, epoch}
	roster, err := store.Roster(r.t.Context())
	require.NoError(r.t, err)
	cfg := matches.Config{
		Manifest: duel, PolicyHash: "hash", Seed: 7, Lockstep: r.game.lockstep, AbandonAfter: 2 * time.Minute,
		Epoch: epoch, Snapshot: r.store.saved(), Roster: roster, Store: store, Engine: engine,
		Hosted: r.hosted, Job: r.job, Reachable: r.reachable, Log: slog.New(slog.DiscardHandler),
	}
	r.configure(&cfg)
	m := matches.New(cfg)
	ctx, release := context.WithCancel(context.Background())
	r.Match, r.release = m, release
	r.running.Go(func() { m.Run(ctx) })
	r.t.Cleanup(release)
	synctest.Wait()
}

// begin plays up to the start, with the agent told of it.
func (r *rig) begin() {
	r.revise(func(o *matches.Occupant) { o.Ready = true })
	r.hold()
	r.exchange()
	require.True(r.t, r.game.started)
}

func (r *rig) revise(change func(*matches.Occupant)) {
	r.store.with(func() {
		change(&r.store.roster.Seats[0])
		r.store.roster.Revision++
	})
}

func (r *rig) set(patch *pb.Settings) {
	r.revise(func(o *matches.Occupant) { o.Settings = settings.Fill(duel, settings.Merge(o.Settings, patch)) })
}

func (r *rig) caller() (c matches.Caller) {
	r.store.with(func() { c = matches.Caller{Seat: lead, Commander: r.commander, Revision: r.store.roster.Revision} })
	return c
}

// exchange carries messages both ways until neither side has more to say. No time passes.
func (r *rig) exchange() {
	for news := !r.cut; news; {
		synctest.Wait()
		r.game.read()
		_ = r.Deliver(r.game, r.game.uplink()) // a match that has stopped shows in game.result
		synctest.Wait()
		news = r.game.read()
	}
}

func (r *rig) play(d time.Duration) {
	for range d / tickLength {
		time.Sleep(tickLength)
		r.game.step()
		r.exchange()
	}
}

// pending is a call that is under way.
type pending[T any] struct {
	done  chan struct{}
	value T
	err   error
}

func begin[T any](call func() (T, error)) *pending[T] {
	p := &pending[T]{done: make(chan struct{})}
	go func() {
		defer close(p.done)
		p.value, p.err = call()
	}()
	return p
}

func (p *pending[T]) returned() bool {
	synctest.Wait()
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// finish keeps the game going until a call returns.
func finish[T any](r *rig, p *pending[T]) (T, error) {
	for r.exchange(); !p.returned(); {
		r.play(tickLength)
	}
	return p.value, p.err
}

func must[T any](r *rig, call func() (T, error)) T {
	r.t.Helper()
	value, err := finish(r, begin(call))
	require.NoError(r.t, err)
	return value
}

func step(n int) string { return fmt.Sprintf(`{"kind":"step","n":%d}`, n) }

func (r *rig) acting(key string, decision int64, intents ...string) func() ([]matches.Ack, error) {
	if key == "" {
		r.keys++
		key = fmt.Sprint("made-", r.keys)
	}
	m, req := r.Match, matches.ActRequest{Caller: r.caller(), Key: key, Decision: decision}
	for _, intent := range intents {
		req.Intents = append(req.Intents, []byte(intent))
	}
	return func() ([]matches.Ack, error) { return m.Act(r.t.Context(), req) }
}

// act returns each ack's code, or "ok".
func (r *rig) act(key string, intents ...string) []string {
	r.t.Helper()
	return codes(must(r, r.acting(key, 0, intents...)))
}

func codes(acks []matches.Ack) (all []string) {
	for _, ack := range acks {
		if ack.OK {
			ack.Code = "ok"
		}
		all = append(all, ack.Code)
	}
	return all
}

func (r *rig) waiting(d time.Duration, until ...string) func() (matches.WaitResult, error) {
	m, req := r.Match, matches.WaitRequest{Caller: r.caller(), Millis: d.Milliseconds(), Until: until, SawStart: r.game.started}
	return func() (matches.WaitResult, error) { return m.Wait(r.t.Context(), req) }
}

func (r *rig) observing() (matches.Page, error) {
	return r.Observe(r.t.Context(), matches.ObserveRequest{Caller: r.caller()})
}

func (r *rig) deploy(code string) matches.Deployed {
	r.t.Helper()
	return r.field(matches.Candidate{Artifact: &policyrunner.Artifact{Runtime: "js", Code: code}})
}

func (r *rig) field(c matches.Candidate) matches.Deployed {
	r.t.Helper()
	return must(r, func() (matches.Deployed, error) {
		return r.Deploy(r.t.Context(), matches.DeployRequest{Caller: r.caller(), Candidate: c})
	})
}

func script(code, hash string) matches.SavedPolicy {
	return matches.SavedPolicy{Program: policyrunner.Program{Runtime: "js", Code: []byte(code)}, PolicyHash: hash}
}

// save puts a policy in the library behind the match's back.
func (r *rig) save(code, hash string, probe matches.Verdict) {
	_, _ = r.store.Choose(r.t.Context(), script(code, hash), probe)
}

func (r *rig) policy() matches.PolicyReport {
	r.t.Helper()
	return must(r, func() (matches.PolicyReport, error) { return r.PolicyStatus(r.t.Context(), r.caller()) })
}

func (r *rig) event(data string) {
	r.game.frame().Events = append(r.game.frame().Events, &pb.Event{Seat: lead.Proto(), Data: data})
}

func (r *rig) outcome(team, outcome string) *pb.TeamOutcome {
	o := &pb.TeamOutcome{Team: team, Outcome: outcome}
	r.game.frame().Outcomes = append(r.game.frame().Outcomes, o)
	return o
}

func (r *rig) requireJSON(want string, value any) {
	r.t.Helper()
	got, err := json.Marshal(value)
	require.NoError(r.t, err)
	require.JSONEq(r.t, want, string(got))
}
