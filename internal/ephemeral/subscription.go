package ephemeral

import (
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	// A subscription that is silent for this long is pinged. If it stays silent, it is lost.
	silenceLimit = time.Second
	retryEvery   = 250 * time.Millisecond
)

// A message is "origin topic". The origin alone wakes every topic.
func (s *shared) publish(ctx context.Context, topic string) { s.send(ctx, s.origin+" "+topic) }

func (s *shared) send(ctx context.Context, message string) {
	publish := func(ctx context.Context) error { return s.client.Publish(ctx, s.channel, message).Err() }
	if !s.usable() || s.do(ctx, publish) != nil {
		s.owesWake.Store(true)
	}
}

// staySubscribed keeps one subscription until ctx ends. It calls tried once it has one, or has failed to.
func (s *shared) staySubscribed(ctx context.Context, tried func()) {
	for first := true; ; first = false {
		err := s.listen(ctx, tried)
		lost := s.subscribed.Swap(false)
		if ctx.Err() != nil {
			return
		}
		if lost || first {
			s.log.WarnContext(ctx, "Redis is unreachable; limits and wake-ups are local until it is back", "error", err)
			s.watchers.wakeAll()
		}
		tried()
		select {
		case <-ctx.Done():
			return
		case <-time.After(retryEvery):
		}
	}
}

func (s *shared) listen(ctx context.Context, subscribed func()) error {
	sub := s.client.Subscribe(ctx, s.channel)
	defer sub.Close()
	defer context.AfterFunc(ctx, func() { _ = sub.Close() })()

	for awaiting := true; ; {
		received, err := sub.ReceiveTimeout(ctx, silenceLimit)
		if errors.Is(err, os.ErrDeadlineExceeded) && !awaiting {
			err = sub.Ping(ctx)
		}
		if err != nil {
			return err
		}
		awaiting = received == nil

		switch received := received.(type) {
		case *redis.Subscription:
			s.log.InfoContext(ctx, "Redis is connected")
			s.failedAt.Store(nil)
			s.subscribed.Store(true)
			s.watchers.wakeAll()
			subscribed()
		case *redis.Message:
			s.deliver(received.Payload)
		}
		// Other processes may have seen no outage, and so do not know that they missed something.
		if s.usable() && s.owesWake.Swap(false) {
			s.send(ctx, s.origin)
		}
	}
}

func (s *shared) deliver(message string) {
	switch origin, topic, hasTopic := strings.Cut(message, " "); {
	case origin == s.origin:
	case hasTopic:
		s.watchers.wake(topic)
	default:
		s.watchers.wakeAll()
	}
}
