package cluster

import (
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"

	"connectrpc.com/connect/v2"
	"connectrpc.com/connect/v2/connecthttp"
	"google.golang.org/protobuf/proto"

	hopv1 "github.com/seatline/seatline/gen/seatline/cluster/v1"
	"github.com/seatline/seatline/gen/seatline/cluster/v1/clusterv1connect"
	"github.com/seatline/seatline/internal/cluster/sendqueue"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
)

// Mount adds the worker's end of the hop to mux.
func (w *Worker) Mount(mux connecthttp.ServeMux) {
	server := connect.NewServer()
	clusterv1connect.RegisterHopServiceHandler(server, hopServer{w})
	connecthttp.Mount(mux, server, connecthttp.WithReadMaxBytes(hopMessageBytes), connecthttp.WithCompressors())
}

type hopServer struct{ worker *Worker }

// Carry serves one api until either side stops.
func (s hopServer) Carry(ctx context.Context, stream clusterv1connect.HopServiceCarryServerStream) error {
	call, _ := connect.CallInfoForServerContext(ctx)
	if subtle.ConstantTimeCompare([]byte(call.RequestHeader().Get("Authorization")), []byte("Bearer "+s.worker.Secret)) != 1 {
		return connect.NewError(connect.CodeUnauthenticated, "the api and the worker have different cluster secrets")
	}
	if err := stream.Send(&hopv1.Replies{}); err != nil { // tells the api that it is let in
		return err
	}
	s.worker.reach.addAPIs(1)
	defer s.worker.reach.addAPIs(-1)

	ctx, hangUp := context.WithCancelCause(ctx)
	defer hangUp(nil)
	c := &caller{
		worker: s.worker, ctx: ctx, hangUp: hangUp,
		replies: sendqueue.New[*hopv1.Reply](hopBatchBytes, hopQueueBytes),
		calls:   map[uint64]context.CancelFunc{}, links: map[uint64]*carrier{},
	}
	defer s.worker.addCaller(c)()
	go func() {
		for {
			batch, err := stream.Receive()
			if err != nil {
				hangUp(err)
				return
			}
			for _, req := range batch.GetRequests() {
				c.serve(req)
			}
		}
	}()
	go func() {
		select {
		case <-s.worker.stopped:
			hangUp(nil)
		case <-ctx.Done():
		}
	}()
	err := c.replies.Drain(ctx, func(batch []*hopv1.Reply) error { return stream.Send(&hopv1.Replies{Replies: batch}) })
	s.worker.Log.Debug("an api's stream ended", "cause", err)
	return nil
}

// caller is one api, as its worker sees it.
type caller struct {
	worker  *Worker
	ctx     context.Context
	hangUp  context.CancelCauseFunc
	replies *sendqueue.Queue[*hopv1.Reply]

	// links belongs to the receiving goroutine.
	links map[uint64]*carrier
	mu    sync.Mutex
	calls map[uint64]context.CancelFunc
}

// serve never blocks, since every match of this api is behind it.
func (c *caller) serve(req *hopv1.Request) {
	id, at := req.GetId(), Address{store.Tenant{Studio: req.GetStudio(), Env: req.GetEnv()}, req.GetMatch()}
	switch {
	case req.GetCancel():
		if link := c.links[id]; link != nil {
			link.closed.Store(true)
			delete(c.links, id)
		}
		c.endCall(id)
	case req.GetUplink() != nil:
		if c.links[id] == nil {
			c.links[id] = &carrier{caller: c, id: id}
		}
		c.links[id].deliver(at, req.GetUplink(), req.GetRepeated())
	default:
		ctx, cancel := context.WithCancel(c.ctx)
		c.mu.Lock()
		c.calls[id] = cancel
		c.mu.Unlock()
		go func() {
			defer c.endCall(id)
			if body, err := c.run(ctx, at, req); err == nil {
				c.reply(&hopv1.Reply{Id: id, Body: body})
			} else if ctx.Err() == nil {
				c.refuse(id, at, err)
			} else {
				c.reply(&hopv1.Reply{Id: id, Code: string(codeMoved)}) // it was canceled, or the stream is ending
			}
		}()
	}
}

func (c *caller) run(ctx context.Context, at Address, req *hopv1.Request) (body []byte, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
		}
	}()
	operation := operations[req.GetOp()]
	if operation == nil {
		return nil, fmt.Errorf("this worker has no operation %q", req.GetOp())
	}
	return operation(ctx, c.worker, at, req.GetBody())
}

func (c *caller) endCall(id uint64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if cancel := c.calls[id]; cancel != nil {
		cancel()
		delete(c.calls, id)
	}
}

// reply hangs up on an api that does not keep up: dropping one reply could leave a gap in a link.
func (c *caller) reply(r *hopv1.Reply) {
	if !c.replies.Put(r, proto.Size(r)) {
		c.hangUp(errBacklog)
	}
}

func (c *caller) refuse(id uint64, at Address, err error) {
	public := fault.From(err)
	if errors.Is(err, matches.ErrGone) {
		public = errMoved
	} else if public.Code == fault.Internal {
		c.worker.Log.Error("a call failed", "studio", at.Tenant.Studio, "match", at.Match, "error", err)
	}
	c.reply(&hopv1.Reply{Id: id, Code: string(public.Code), Message: public.Message})
}
