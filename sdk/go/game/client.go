package game

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/gen/seatline/v1/seatlinev1connect"
)

// Client is a game process's connection to the service. It is safe for concurrent use.
type Client struct {
	// The management API, with the key attached.
	Games      seatlinev1connect.GameServiceClient
	Commanders seatlinev1connect.CommanderServiceClient
	Matches    seatlinev1connect.MatchServiceClient
	Policies   seatlinev1connect.PolicyServiceClient
	Pool       seatlinev1connect.PoolServiceClient
	Simulators seatlinev1connect.SimulatorServiceClient
	Series     seatlinev1connect.SeriesServiceClient
	SignIn     seatlinev1connect.SignInServiceClient
	Spectators seatlinev1connect.SpectatorServiceClient

	cfg Config

	management pool
	carrier    carrier
	inquiries  *rate.Limiter

	mu      sync.Mutex
	links   []*link
	life    context.Context
	stop    context.CancelFunc
	running sync.WaitGroup

	// These are sets: of match ids, and for creating of channels that close when a CreateMatch returns.
	attaching, offering, creating sync.Map
}

// Dial checks the configuration and returns a client. The link connects when it has its first match,
// or at once with [Config.OnWanted].
func Dial(cfg Config) (*Client, error) {
	cfg, err := cfg.complete()
	if err != nil {
		return nil, err
	}
	c := &Client{cfg: cfg, management: newPool(cfg, func(*http.Transport) {}), carrier: newCarrier(cfg)}
	c.inquiries = rate.NewLimiter(inquiriesPerSecond, 1)
	c.management.client.Timeout = cfg.HTTPClient.Timeout
	rpc := c.management.rpc(cfg.URL)
	c.Games = seatlinev1connect.NewGameServiceClient(rpc)
	c.Commanders = seatlinev1connect.NewCommanderServiceClient(rpc)
	c.Matches = seatlinev1connect.NewMatchServiceClient(rpc)
	c.Policies = seatlinev1connect.NewPolicyServiceClient(rpc)
	c.Pool = seatlinev1connect.NewPoolServiceClient(rpc)
	c.Simulators = seatlinev1connect.NewSimulatorServiceClient(rpc)
	c.Series = seatlinev1connect.NewSeriesServiceClient(rpc)
	c.SignIn = seatlinev1connect.NewSignInServiceClient(rpc)
	c.Spectators = seatlinev1connect.NewSpectatorServiceClient(rpc)
	c.life, c.stop = context.WithCancel(context.Background())
	if cfg.OnWanted != nil {
		c.addLink(c.offer) // Every link hears of every match, so one is enough.
	}
	return c, nil
}

// Close ends every connection. Matches that are not done end with [ErrClosed].
func (c *Client) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stop()
	c.running.Wait()
	for _, l := range c.links {
		for _, ch := range l.all() {
			ch.finish(nil, ErrClosed)
		}
	}
	c.carrier.reset()
	c.management.reset()
}

// CreateMatch creates a match at the service, makes its game and puts it on the link.
// Play it with [Match.Run], or with [Match.Tick] from the game's own loop.
func (c *Client) CreateMatch(ctx context.Context, req *seatlinev1.CreateMatchRequest, def Definition) (*Match, error) {
	if err := def.check(); err != nil {
		return nil, fmt.Errorf("create a match: %w", err)
	}
	defer c.noteCreation()()
	created, err := c.Matches.CreateMatch(ctx, req)
	if err != nil {
		return nil, fmt.Errorf("create a match: %w", explain(err))
	}
	m, err := c.open(created, def)
	if err != nil {
		// Nobody will play it, and its commanders would stay seated until it was abandoned.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer cancel()
		_, abortErr := c.Matches.AbortMatch(ctx, &seatlinev1.AbortMatchRequest{Match: created.GetMatch().GetId()})
		return nil, fmt.Errorf("create a match: %w", errors.Join(err, abortErr))
	}
	return m, nil
}

func (c *Client) newMatch(created *seatlinev1.CreateMatchResponse, def Definition) *Match {
	m := newMatch(created, def, newChannel(created.GetMatch().GetId(), c.cfg.BufferBytes, c.cfg.Log, func() {}))
	m.client = c
	return m
}

func (c *Client) open(created *seatlinev1.CreateMatchResponse, def Definition) (*Match, error) {
	m := c.newMatch(created, def)
	if err := m.makeGame(def, nil); err != nil {
		return nil, err
	}
	return m, c.join(m)
}

// join puts a match on a link that has room.
func (c *Client) join(m *Match) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.life.Err() != nil {
		return ErrClosed
	}
	for _, l := range c.links {
		if l.count() < maxMatches {
			l.attach(m.channel)
			return nil
		}
	}
	c.addLink(nil).attach(m.channel)
	return nil
}

func (c *Client) addLink(unknown func(matchID string)) *link {
	l := newLink(c.carrier, c.cfg.Log, c.inquiries, unknown)
	c.links = append(c.links, l)
	c.running.Go(func() { l.run(c.life) })
	return l
}

// holds says whether a match is on one of the client's links.
func (c *Client) holds(matchID string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.ContainsFunc(c.links, func(l *link) bool { return l.channel(matchID) != nil })
}
