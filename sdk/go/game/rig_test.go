package game_test

import (
	"bytes"
	"context"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var carriers = []game.Carrier{game.WebSocket, game.GRPC, game.Unary}

// contract runs a test once for each carrier, on synctest's clock.
func contract(t *testing.T, test func(*testing.T, *rig), tune ...func(*game.Config)) {
	for _, carrier := range carriers {
		t.Run(string(carrier), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r := newRig(t, carrier, tune...)
				defer r.stop()
				test(t, r)
			})
		})
	}
}

// rig is a client and a scripted service, with a network between them.
type rig struct {
	*network
	t       require.TestingT
	carrier game.Carrier
	service *service
	server  *http.Server
	client  *game.Client
	config  game.Config
	log     syncBuffer
}

func newRig(t require.TestingT, carrier game.Carrier, tune ...func(*game.Config)) *rig {
	r := &rig{network: newNetwork(), t: t, carrier: carrier, service: newService()}
	r.server = &http.Server{Handler: r.service.handler(), Protocols: new(http.Protocols)}
	r.server.Protocols.SetHTTP1(true)
	r.server.Protocols.SetUnencryptedHTTP2(true)
	go r.server.Serve(r.network) //nolint:errcheck // It ends with the rig.

	cfg := game.Config{
		URL: "http://127.0.0.1", Key: studioKey, Carrier: carrier, Log: slog.New(slog.NewTextHandler(&r.log, nil)),
		HTTPClient: &http.Client{Transport: &http.Transport{DialContext: r.dial}},
	}
	for _, f := range tune {
		f(&cfg)
	}
	var err error
	r.config = cfg
	r.client, err = game.Dial(cfg)
	require.NoError(t, err)
	return r
}

func (r *rig) stop() {
	r.client.Close()
	r.server.Close()
	r.Close()
	r.relays.Wait()
	pass(time.Minute)
}

// pass lets time go by, and then all that it set off.
func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// table is one match from both ends.
type table struct {
	*game.Match
	*remote
	game *probe
	t    require.TestingT
}

var teams = []string{"red", "blue", "green", "gold"}

func request(clock string, kinds ...string) *pb.CreateMatchRequest {
	req := &pb.CreateMatchRequest{Game: "probe", Clock: clock}
	for i, kind := range kinds {
		req.Assignments = append(req.Assignments, &pb.Assignment{Team: teams[i], Role: "lead", Kind: kind})
	}
	return req
}

// seat creates a match with a team of each kind, and takes its opening commands.
func (r *rig) seat(clock string, kinds ...string) *table {
	p := newProbe()
	return r.seatWith(p, p, clock, kinds...)
}

func (r *rig) seatWith(adapter game.Adapter, p *probe, clock string, kinds ...string) *table {
	return r.seatAs(request(clock, kinds...), adapter, p)
}

func (r *rig) seatAs(req *pb.CreateMatchRequest, adapter game.Adapter, p *probe) *table {
	m, err := r.client.CreateMatch(context.Background(), req, game.Definition{
		New: func(game.Setup) (game.Adapter, error) { return adapter, nil },
		Bot: p.newBot,
	})
	require.NoError(r.t, err)
	tb := &table{Match: m, remote: r.service.remote(m.ID()), game: p, t: r.t}
	tb.poll()
	return tb
}

// poll gives the link 50 ms on either side of a Poll.
func (tb *table) poll() {
	pass(50 * time.Millisecond)
	require.NoError(tb.t, tb.Poll())
	pass(50 * time.Millisecond)
}

// do sends commands, and has the game take them between ticks.
func (tb *table) do(commands ...*pb.Command) {
	tb.send(commands...)
	tb.poll()
}

// ticks calls Tick n times, at 20 a second.
func (tb *table) ticks(n int) {
	for range n {
		pass(25 * time.Millisecond)
		require.NoError(tb.t, tb.Tick())
		pass(25 * time.Millisecond)
	}
}

// run plays the match for at most this long.
func (tb *table) run(limit time.Duration) (*pb.MatchResult, error) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	return tb.Run(ctx)
}

type syncBuffer struct {
	mu  sync.Mutex
	buf bytes.Buffer
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buf.Write(p)
}

func (b *syncBuffer) lines(with string) []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return only(strings.Split(b.buf.String(), "\n"), with)
}
