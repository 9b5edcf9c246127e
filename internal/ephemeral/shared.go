package ephemeral

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-redis/redis_rate/v10"
	"github.com/redis/go-redis/v9"
)

const (
	// commandTimeout is the longest that a caller waits for Redis.
	commandTimeout = 250 * time.Millisecond
	// restFor is how long Redis is left alone after a command fails, so that few callers wait at all.
	restFor = time.Second
)

// shared is what a backend keeps in Redis.
type shared struct {
	client   *redis.Client
	limiter  *redis_rate.Limiter
	channel  string
	origin   string // marks our own messages, whose watchers are already awake
	watchers *watchers
	log      *slog.Logger

	subscribed atomic.Bool
	failedAt   atomic.Pointer[time.Time]
	owesWake   atomic.Bool // a wake-up could not be published

	stop    context.CancelFunc
	running sync.WaitGroup
}

func openShared(ctx context.Context, redisURL string, w *watchers, log *slog.Logger) (*shared, error) {
	options, err := redis.ParseURL(redisURL)
	if err != nil {
		if quoting, ok := errors.AsType[*url.Error](err); ok {
			err = quoting.Err // the whole error would show the password
		}
		return nil, fmt.Errorf("read the Redis URL: %w", err)
	}
	options.ContextTimeoutEnabled = true
	options.MaxRetries, options.DialerRetries = -1, 1
	options.DialTimeout, options.ReadTimeout, options.WriteTimeout = silenceLimit, silenceLimit, silenceLimit
	redis.SetLogger(clientLog{log})

	s := &shared{client: redis.NewClient(options), origin: rand.Text(), watchers: w, log: log}
	s.limiter = redis_rate.NewLimiter(s.client)
	// Channels ignore the database number, which is how deployments on one server keep apart.
	s.channel = fmt.Sprintf("seatline:%d:wake", options.DB)

	var life context.Context
	life, s.stop = context.WithCancel(context.WithoutCancel(ctx))
	tried := make(chan struct{})
	s.running.Go(func() { s.staySubscribed(life, sync.OnceFunc(func() { close(tried) })) })
	select {
	case <-tried:
		return s, nil
	case <-ctx.Done():
		s.close()
		return nil, ctx.Err()
	}
}

func (s *shared) close() {
	s.stop()
	s.running.Wait()
	_ = s.client.Close()
}

func (s *shared) usable() bool {
	failedAt := s.failedAt.Load()
	return s.subscribed.Load() && (failedAt == nil || time.Since(*failedAt) > restFor)
}

// do runs a command on our own deadline: a caller who hangs up says nothing about Redis.
func (s *shared) do(ctx context.Context, command func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), commandTimeout)
	defer cancel()
	err := command(ctx)
	if err != nil {
		if s.usable() {
			s.log.WarnContext(ctx, "a Redis command failed", "error", err)
		}
		s.failedAt.Store(new(time.Now()))
	}
	return err
}

// transact runs commands as one, and reports whether Redis did so. It may be called on nil.
func (s *shared) transact(ctx context.Context, queue func(redis.Pipeliner)) bool {
	return s != nil && s.usable() && s.do(ctx, func(ctx context.Context) error {
		p := s.client.TxPipeline()
		queue(p)
		_, err := p.Exec(ctx)
		return err
	}) == nil
}

func (s *shared) allow(ctx context.Context, key string, perSecond float64, burst int) (ok bool, retryAfter time.Duration, err error) {
	err = s.do(ctx, func(ctx context.Context) error {
		result, err := s.limiter.Allow(ctx, "seatline:"+key, redis_rate.Limit{Rate: 1, Period: seconds(1 / perSecond), Burst: burst})
		if err == nil {
			ok, retryAfter = result.Allowed > 0, max(result.RetryAfter, 0)
		}
		return err
	})
	return ok, retryAfter, err
}

// clientLog keeps the client's own notes, one for each failed dial, out of the service's log.
type clientLog struct{ log *slog.Logger }

func (l clientLog) Printf(ctx context.Context, format string, args ...any) {
	l.log.DebugContext(ctx, "Redis client", "note", fmt.Sprintf(format, args...))
}
