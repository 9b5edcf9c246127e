package game_test

import (
	"bytes"
	"context"
	"errors"
	"net"
	"sync"
	"sync/atomic"
	"time"
)

// network is a listener and dialer in memory, so that real HTTP runs on synctest's clock.
// It can delay, cut, refuse and swallow.
type network struct {
	accepts chan net.Conn
	closed  chan struct{}
	once    sync.Once
	relays  sync.WaitGroup

	mu                   sync.Mutex
	wires                []*wire
	delay                time.Duration // one way
	refusing, swallowing bool
	dials                []time.Time
}

type wire struct {
	near, far net.Conn
	dead      atomic.Bool // swallows all, even a close
}

func newNetwork() *network {
	return &network{accepts: make(chan net.Conn), closed: make(chan struct{})}
}

func (n *network) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)} }

func (n *network) Accept() (net.Conn, error) {
	select {
	case conn := <-n.accepts:
		return conn, nil
	case <-n.closed:
		return nil, net.ErrClosed
	}
}

func (n *network) Close() error {
	n.once.Do(func() { close(n.closed) })
	n.refuse(true)
	return nil
}

func (n *network) dial(context.Context, string, string) (net.Conn, error) {
	n.mu.Lock()
	n.dials = append(n.dials, time.Now())
	if n.refusing {
		n.mu.Unlock()
		return nil, errors.New("connection refused")
	}
	client, near := net.Pipe()
	far, server := net.Pipe()
	w := &wire{near: near, far: far}
	w.dead.Store(n.swallowing)
	n.wires = append(n.wires, w)
	n.relay(w, near, far)
	n.relay(w, far, near)
	n.mu.Unlock()
	select {
	case n.accepts <- server:
		return client, nil
	case <-n.closed:
		return nil, net.ErrClosed
	}
}

func (n *network) relay(w *wire, from, to net.Conn) {
	type packet struct {
		data []byte
		due  time.Time
	}
	line, delay := make(chan packet, 1024), n.delay
	n.relays.Go(func() {
		defer close(line)
		for buf := make([]byte, 16<<10); ; {
			size, err := from.Read(buf)
			if err != nil {
				return
			}
			if !w.dead.Load() {
				line <- packet{bytes.Clone(buf[:size]), time.Now().Add(delay)}
			}
		}
	})
	n.relays.Go(func() {
		for p := range line {
			time.Sleep(time.Until(p.due))
			_, _ = to.Write(p.data) // a cut wire loses what is on it
		}
		if !w.dead.Load() {
			to.Close()
		}
	})
}

// cut breaks every connection.
func (n *network) cut() {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, w := range n.wires {
		w.near.Close()
		w.far.Close()
	}
	n.wires = nil
}

// refuse starts or ends an outage that both ends notice.
func (n *network) refuse(on bool) {
	n.mu.Lock()
	n.refusing = on
	n.mu.Unlock()
	if on {
		n.cut()
	}
}

// swallow starts or ends an outage that gives no sign. Connections that it has touched stay dead.
func (n *network) swallow(on bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.swallowing = on
	for _, w := range n.wires {
		w.dead.Store(on || w.dead.Load())
	}
}

func (n *network) setRoundTrip(d time.Duration) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.delay = d / 2
}

func (n *network) dialTimes() []time.Time {
	n.mu.Lock()
	defer n.mu.Unlock()
	return append([]time.Time(nil), n.dials...)
}
