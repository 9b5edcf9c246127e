package cluster

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"connectrpc.com/connect/v2"
	"connectrpc.com/connect/v2/connecthttp"
	"google.golang.org/protobuf/proto"

	hopv1 "github.com/seatline/seatline/gen/seatline/cluster/v1"
	"github.com/seatline/seatline/gen/seatline/cluster/v1/clusterv1connect"
	"github.com/seatline/seatline/internal/cluster/sendqueue"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
)

// lastReplyWait is how long a call that is canceled waits for the worker to say how it ended.
const lastReplyWait = 250 * time.Millisecond

// hop is an api's stream to one worker. Once it has ended it is never used again.
type hop struct {
	worker   string
	pools    Pools
	wake     func(topic string)
	wanted   func(Address)
	requests *sendqueue.Queue[*hopv1.Request]
	hangUp   context.CancelFunc
	up       atomic.Bool
	// load is the worker's last count of matches, plus those sent to it since.
	load atomic.Int32

	mu     sync.Mutex
	lastID uint64
	// open has a receiver for each call and link; it is nil once the stream has ended.
	// Receivers run on the stream's goroutine, so they must not block.
	open map[uint64]receiver
}

// receiver gets each reply, or an error after which nothing more comes.
type receiver func(*hopv1.Reply, error)

// run carries requests and replies until the stream or ctx ends. It calls connected once the worker lets it in.
func (h *hop) run(ctx context.Context, client connecthttp.HTTPClient, url, secret string, connected func()) error {
	defer h.end()
	defer h.hangUp()
	ctx, call := connect.NewClientContext(ctx)
	call.RequestHeader().Set("Authorization", "Bearer "+secret)
	transport := connecthttp.NewTransport(client, url, connecthttp.WithReadMaxBytes(hopMessageBytes), connecthttp.WithCompressors())
	stream, err := clusterv1connect.NewHopServiceClient(connect.NewClient(transport)).Carry(ctx)
	if err != nil {
		return err
	}
	var sending sync.WaitGroup
	defer func() {
		h.hangUp()
		sending.Wait()
		_ = stream.Close()
	}()
	sending.Go(func() {
		// Receive reports why a send failed. It does not see ctx end unless the sending side is closed.
		defer func() { _ = stream.CloseSend() }()
		if stream.SendHeaders() == nil {
			_ = h.requests.Drain(ctx, func(batch []*hopv1.Request) error { return stream.Send(&hopv1.Requests{Requests: batch}) })
		}
	})
	for {
		batch, err := stream.Receive()
		if err != nil {
			return err
		}
		if !h.up.Swap(true) {
			connected()
		}
		for _, reply := range batch.GetReplies() {
			h.dispatch(reply)
		}
	}
}

func (h *hop) dispatch(reply *hopv1.Reply) {
	if topic := reply.GetWake(); topic != "" {
		h.wake(topic)
		return
	}
	if w := reply.GetWanted(); w != nil {
		h.wanted(Address{store.Tenant{Studio: w.GetStudio(), Env: w.GetEnv()}, w.GetMatch()})
		return
	}
	h.mu.Lock()
	receive := h.open[reply.GetId()]
	h.mu.Unlock()
	switch code := fault.Code(reply.GetCode()); {
	case receive == nil:
	case code == "":
		receive(reply, nil)
	case code == codeMoved:
		receive(nil, errMoved)
	default:
		receive(nil, fault.New(code, "%s", reply.GetMessage()))
	}
}

func (h *hop) end() {
	h.up.Store(false)
	h.mu.Lock()
	open := h.open
	h.open = nil
	h.mu.Unlock()
	for _, receive := range open {
		receive(nil, errMoved)
	}
}

// register returns the id under which replies reach receive.
func (h *hop) register(receive receiver) (uint64, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.open == nil {
		return 0, errMoved
	}
	h.lastID++
	h.open[h.lastID] = receive
	return h.lastID, nil
}

// forget drops a receiver, and tells the worker if it still has something under that id.
func (h *hop) forget(id uint64, tell bool) {
	h.mu.Lock()
	delete(h.open, id)
	h.mu.Unlock()
	if tell {
		h.cancel(id)
	}
}

func (h *hop) cancel(id uint64) {
	if !h.requests.Put(&hopv1.Request{Id: id, Cancel: true}, 0) {
		h.hangUp() // or the worker would keep a dead wait, and its agent present, for ever
	}
}

func (h *hop) send(at Address, req *hopv1.Request) error {
	req.Studio, req.Env, req.Match = at.Tenant.Studio, at.Tenant.Env, at.Match
	if !h.requests.Put(req, proto.Size(req)) {
		return errBacklog
	}
	return nil
}

func (h *hop) call(ctx context.Context, at Address, op string, body []byte) ([]byte, error) {
	type answer struct {
		body []byte
		err  error
	}
	answered := make(chan answer, 2) // its reply, and the stream's end
	id, err := h.register(func(reply *hopv1.Reply, err error) { answered <- answer{reply.GetBody(), err} })
	if err != nil {
		return nil, err
	}
	if err := h.send(at, &hopv1.Request{Id: id, Op: op, Body: body}); err != nil {
		h.forget(id, false)
		return nil, err
	}
	defer h.forget(id, false)
	select {
	case a := <-answered:
		return a.body, a.err
	case <-ctx.Done():
	}
	// A reply may be on its way already, and a wait's holds events that are handed over only once.
	h.cancel(id)
	select {
	case a := <-answered:
		if a.err == nil {
			return a.body, nil
		}
	case <-time.After(lastReplyWait):
	}
	return nil, ctx.Err()
}
