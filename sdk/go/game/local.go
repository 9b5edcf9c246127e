package game

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"time"

	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
)

// LocalConfig is all that a [Local] match needs besides its definition.
type LocalConfig struct {
	Match *seatlinev1.Match
	// Send hands over an uplink, which neither side changes afterwards. It may block until ctx ends.
	Send func(ctx context.Context, up *seatlinev1.MatchUplink)
	// Past is zero for a new match.
	Past Past
	// Log is slog.Default() by default.
	Log *slog.Logger
}

// Local is a match whose link is a pair of function calls: the way that the service runs a hosted module.
//
// It dies with the process that holds its frames, so it keeps to what its record can rebuild. Every tick
// reaches a frame, no frame is ever dropped, and the adapter hears of no seat before the record does.
type Local struct {
	cfg     LocalConfig
	def     Definition
	channel *channel
	pending bell
}

// NewLocal prepares a match. Nothing is called or sent before [Local.Run].
func NewLocal(cfg LocalConfig, def Definition) *Local {
	l := &Local{cfg: cfg, def: def, pending: newBell()}
	l.channel = newChannel(cfg.Match.GetId(), DefaultBufferBytes, cmp.Or(cfg.Log, slog.Default()), l.pending.ring)
	l.channel.resume(0, cfg.Past.Seq, 0)
	return l
}

// Receive takes a downlink, from any goroutine, and never blocks.
func (l *Local) Receive(down *seatlinev1.MatchDownlink) { l.channel.receive(down, time.Now()) }

// Close makes Run return [ErrClosed], unless the match has ended already. It never blocks.
func (l *Local) Close() { l.channel.finish(nil, ErrClosed) }

// Closed says whether the match has ended or been closed.
func (l *Local) Closed() bool { return l.channel.isDone() }

// Run makes the game, replays its past, and then is [Match.Run]. Call it once.
func (l *Local) Run(ctx context.Context) (*seatlinev1.MatchResult, error) {
	defer l.Close()
	if err := l.def.check(); err != nil {
		return nil, err
	}
	m := newMatch(&seatlinev1.CreateMatchResponse{Match: l.cfg.Match}, l.def, l.channel)
	m.local = true

	// Heartbeats go out during the replay too, or a long one would look like an abandoned match.
	var pump sync.WaitGroup
	defer pump.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	pump.Go(func() { l.pump(ctx) })
	if err := m.resume(ctx, l.def, l.cfg.Past); err != nil {
		return nil, err
	}
	return m.Run(ctx)
}

// pump wakes only for heartbeats while the match has nothing to say.
func (l *Local) pump(ctx context.Context) {
	beat := time.NewTicker(heartbeatAfter)
	defer beat.Stop()
	for ctx.Err() == nil {
		if up, _ := l.channel.uplink(time.Now(), uplinkBytes); up != nil {
			l.cfg.Send(ctx, up)
			beat.Reset(heartbeatAfter)
			continue
		}
		if l.channel.asleep.Load() {
			beat.Stop() // The uplink that follows a waking starts it again.
		}
		select {
		case <-l.pending:
		case <-beat.C:
		case <-ctx.Done():
		}
	}
}
