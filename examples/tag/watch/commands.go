package watch

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	maxCommandBytes = 1 << 10
	commandTimeout  = 10 * time.Second
	// Keys are cheap. The other commands each cost the service a transaction or more.
	playsPerSecond, playBurst     = 40, 40
	changesPerSecond, changeBurst = 2, 10
)

// Controls is the game's side of the page's commands. An error is shown to the player.
type Controls interface {
	// Play gives an intent, which nothing has checked, to the human's seat.
	Play(ctx context.Context, intent jsontext.Value) error
	SetMode(ctx context.Context, mode Mode) error
	// Start stops waiting for the agent.
	Start(ctx context.Context) error
	// Reseat takes the agent's seat for the human, or hands it back.
	Reseat(ctx context.Context, taken bool) error
}

type command struct {
	Do     string         `json:"do"`
	Intent jsontext.Value `json:"intent"`
	Mode   Mode           `json:"mode"`
	Lifted bool           `json:"lifted"`
}

var (
	errUnknown  = errors.New("the page has no such command")
	errCoaching = errors.New("no coaching: you have seen through the fog, so the seat stays the agent's until the next match")
)

func loopback(address string) bool {
	host := (&url.URL{Host: address}).Hostname()
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}

func (p *Page) command(w http.ResponseWriter, r *http.Request) {
	// The Host counts too: a web site can point a name of its own at 127.0.0.1.
	if !loopback(r.RemoteAddr) || !loopback(r.Host) {
		http.Error(w, "only a browser on the game's own machine, at localhost, can play", http.StatusForbidden)
		return
	}
	var c command
	if err := json.UnmarshalRead(http.MaxBytesReader(w, r.Body, maxCommandBytes), &c, json.RejectUnknownMembers(true)); err != nil {
		http.Error(w, "a command is one JSON object of up to 1 KiB", http.StatusBadRequest)
		return
	}
	limit := p.changes
	if c.Do == "play" {
		limit = p.plays
	}
	if !limit.Allow() {
		http.Error(w, "too many commands; wait a moment", http.StatusTooManyRequests)
		return
	}
	// A change of seats must not be left half made because a tab closed.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), commandTimeout)
	defer cancel()
	if err := p.run(ctx, c); err != nil {
		http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		return
	}
	w.WriteHeader(http.StatusNoContent)
}

func (p *Page) run(ctx context.Context, c command) error {
	switch c.Do {
	case "play":
		return p.controls.Play(ctx, c.Intent)
	case "mode":
		if slices.Contains([]Mode{Watch, Against, Beside}, c.Mode) {
			return p.controls.SetMode(ctx, c.Mode)
		}
	case "start":
		return p.controls.Start(ctx)
	case "take":
		if now, _ := p.feed.Now(); now.SeenAll {
			return errCoaching
		}
		return p.controls.Reseat(ctx, true)
	case "hand_back":
		return p.controls.Reseat(ctx, false)
	case "fog":
		p.change(func(s *state) { s.Lifted = c.Lifted })
		return nil
	}
	return errUnknown
}
