//go:build full && unix

package e2e

import (
	"bytes"
	"net"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// condition is what a proxy does with the bytes that travel one way.
type condition int

const (
	flowing condition = iota
	// stalled is a black hole. As with real TCP, what was sent into it arrives once it is gone, however late.
	stalled
	// reset breaks every connection, and each new one.
	reset
)

// proxy is a loopback TCP hop that can add delay, fail, and change its target as a load balancer would.
type proxy struct {
	address string
	delay   time.Duration

	mu       sync.Mutex
	changed  *sync.Cond
	target   string
	up, down condition
	open     map[*net.TCPConn]bool
}

func newProxy(t *testing.T, target string, roundTrip time.Duration) *proxy {
	t.Helper()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	p := &proxy{address: listener.Addr().String(), delay: roundTrip / 2, target: target, open: map[*net.TCPConn]bool{}}
	p.changed = sync.NewCond(&p.mu)
	var serving sync.WaitGroup
	serving.Go(func() {
		for {
			client, err := listener.AcceptTCP()
			if err != nil {
				return
			}
			serving.Go(func() { p.serve(client) })
		}
	})
	t.Cleanup(func() {
		_ = listener.Close()
		p.set(reset, reset)
		serving.Wait()
	})
	return p
}

func (p *proxy) url() string { return "http://" + p.address }

// retarget sends new connections elsewhere.
func (p *proxy) retarget(target string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.target = target
}

// set changes the condition towards the target, and back from it.
func (p *proxy) set(up, down condition) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.up, p.down = up, down
	if up == reset {
		for conn := range p.open {
			abort(conn)
		}
	}
	p.changed.Broadcast()
}

func abort(conn *net.TCPConn) {
	_ = conn.SetLinger(0)
	_ = conn.Close()
}

func (p *proxy) serve(client *net.TCPConn) {
	defer client.Close()
	p.mu.Lock()
	target := p.target
	p.mu.Unlock()
	dialled, err := net.Dial("tcp", target)
	if err != nil {
		abort(client)
		return
	}
	defer dialled.Close()
	server := dialled.(*net.TCPConn)

	p.mu.Lock()
	p.open[client], p.open[server] = true, true
	if p.up == reset {
		abort(client)
		abort(server)
	}
	p.mu.Unlock()
	var both sync.WaitGroup
	both.Go(func() { p.carry(client, server, &p.up) })
	both.Go(func() { p.carry(server, client, &p.down) })
	both.Wait()
	p.mu.Lock()
	delete(p.open, client)
	delete(p.open, server)
	p.mu.Unlock()
}

// carry reads ahead of its writes, so that the delay costs no throughput.
func (p *proxy) carry(from, to *net.TCPConn, state *condition) {
	type packet struct {
		data []byte
		due  time.Time
	}
	packets := make(chan packet, 4096)
	go func() {
		defer close(packets)
		for buffer := make([]byte, 32<<10); ; {
			n, err := from.Read(buffer)
			packets <- packet{bytes.Clone(buffer[:n]), time.Now().Add(p.delay)}
			if err != nil {
				return
			}
		}
	}()
	for next := range packets {
		time.Sleep(time.Until(next.due))
		p.mu.Lock()
		for *state == stalled {
			p.changed.Wait()
		}
		p.mu.Unlock()
		if _, err := to.Write(next.data); err != nil {
			_ = from.Close()
		}
	}
	_ = to.CloseWrite()
}
