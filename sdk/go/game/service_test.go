package game_test

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"connectrpc.com/connect/v2"
	"connectrpc.com/connect/v2/connecthttp"
	"github.com/coder/websocket"
	"google.golang.org/protobuf/proto"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/gen/seatline/v1/seatlinev1connect"
)

const studioKey = "test-key"

// service is the far end of the link, on all three carriers. It does the numbering by itself, and
// sends the commands that a test gives it.
type service struct {
	seatlinev1connect.UnimplementedMatchServiceHandler
	seatlinev1connect.UnimplementedSimulatorServiceHandler
	revoked atomic.Bool
	// script, if set, runs under the lock on each new match.
	script func(*remote)

	mu      sync.Mutex
	matches map[string]*remote
	changed chan struct{} // closed and replaced when there is something to send
	uplinks []*pb.Uplink
	wanted  []string        // each listener is told of each once
	jobs    []*pb.Match     // not yet taken
	offers  []int32         // the free slots of each call for jobs
	wires   map[string]bool // "HTTP/1.1 application/json" and so on
}

func newService() *service {
	return &service{matches: map[string]*remote{}, changed: make(chan struct{}), wires: map[string]bool{}}
}

func (s *service) handler() http.Handler {
	rpc, mux := connect.NewServer(), http.NewServeMux()
	seatlinev1connect.RegisterLinkServiceHandler(rpc, s)
	seatlinev1connect.RegisterMatchServiceHandler(rpc, s)
	seatlinev1connect.RegisterSimulatorServiceHandler(rpc, s)
	connecthttp.Mount(mux, rpc)
	mux.HandleFunc("/link/v1", s.webSocket)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.revoked.Load() || r.Header.Get("Authorization") != "Bearer "+studioKey {
			_ = connecthttp.NewErrorWriter().Write(w, r, connect.NewError(connect.CodeUnauthenticated, "unknown key"))
			return
		}
		s.mu.Lock()
		s.wires[r.Proto+" "+r.URL.Path+" "+r.Header.Get("Content-Type")] = true
		s.mu.Unlock()
		mux.ServeHTTP(w, r)
	})
}

func (s *service) wake() {
	close(s.changed)
	s.changed = make(chan struct{})
}

func (s *service) CreateMatch(_ context.Context, req *pb.CreateMatchRequest) (*pb.CreateMatchResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	match := &pb.Match{
		Id: fmt.Sprint("m", len(s.matches)+1), Clock: req.GetClock(), Seed: req.GetSeed(), Options: req.GetOptions(), TickRate: 20,
		Alliances: req.GetAlliances(), Persistent: req.GetPersistent(), DigestTicks: req.GetDigestTicks(), Signals: true,
	}
	for _, a := range req.GetAssignments() {
		driver := map[string]string{"agent": "live", "policy": "policy", "bot": "bot", "human": "human", "none": "none"}[a.GetKind()]
		match.Seats = append(match.Seats, seatState(a.GetTeam(), a.GetKind(), driver))
	}
	r := &remote{service: s, match: match, epoch: 1, early: map[int64]*pb.Frame{}}
	r.queue(r.opening()...)
	if s.script != nil {
		s.script(r)
	}
	s.matches[match.GetId()] = r
	return &pb.CreateMatchResponse{Match: match}, nil
}

func (s *service) AbortMatch(_ context.Context, req *pb.AbortMatchRequest) (*pb.AbortMatchResponse, error) {
	result := &pb.MatchResult{Disposition: "aborted"}
	s.remote(req.GetMatch()).with(func(r *remote) { r.result = result })
	return &pb.AbortMatchResponse{Result: result}, nil
}

func (s *service) remote(id string) *remote {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.matches[id]
}

// cursor is how far one call or connection has been told of a match.
type cursor struct{ epoch, n, attachment int64 }

func (s *service) take(up *pb.Uplink, cursors map[*remote]*cursor) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.uplinks = append(s.uplinks, up)
	for _, part := range up.GetMatches() {
		r := s.matches[part.GetMatch()]
		if cursors[r] == nil {
			cursors[r] = &cursor{part.GetEpoch(), part.GetN(), part.GetAttachment()}
		}
		r.take(part)
	}
	if up.GetWaitMs() == 0 {
		s.wake()
	}
}

// give returns a downlink, whether it holds more than marks, and a signal of the next change.
func (s *service) give(cursors map[*remote]*cursor) (down *pb.Downlink, news bool, changed <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	down = &pb.Downlink{}
	for r, at := range cursors {
		for _, part := range r.give(at) {
			down.Matches = append(down.Matches, part)
			if part.GetAsleep() || part.GetError().GetCode() == "replaced" {
				news = true
				delete(cursors, r)
			}
			news = news || len(part.GetCommands()) > 0 || part.GetResult() != nil || part.GetError() != nil
		}
	}
	return down, news, s.changed
}

func (s *service) Exchange(ctx context.Context, up *pb.Uplink) (*pb.Downlink, error) {
	cursors, limit := map[*remote]*cursor{}, time.Now().Add(time.Duration(up.GetWaitMs())*time.Millisecond)
	told := len(s.wantedSince(0))
	s.take(up, cursors)
	for {
		down, news, changed := s.give(cursors)
		if down.Wanted = s.wantedSince(told); up.GetListen() && len(down.GetWanted()) > 0 {
			news = true
		} else {
			down.Wanted = nil
		}
		if news || !time.Now().Before(limit) {
			return down, nil
		}
		select {
		case <-changed:
		case <-time.After(time.Until(limit)):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (s *service) Stream(ctx context.Context, stream seatlinev1connect.LinkServiceStreamServerStream) error {
	s.stream(ctx, stream.Receive, stream.Send)
	return nil
}

func (s *service) webSocket(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer conn.CloseNow() //nolint:errcheck // The connection has already failed or ended.
	conn.SetReadLimit(4 << 20)
	s.stream(r.Context(), func() (*pb.Uplink, error) {
		up := &pb.Uplink{}
		_, data, err := conn.Read(r.Context())
		if err != nil {
			return nil, err
		}
		return up, proto.Unmarshal(data, up)
	}, func(down *pb.Downlink) error {
		data, err := proto.Marshal(down)
		if err != nil {
			return err
		}
		return conn.Write(r.Context(), websocket.MessageBinary, data)
	})
}

func (s *service) stream(ctx context.Context, receive func() (*pb.Uplink, error), send func(*pb.Downlink) error) {
	ctx, stop := context.WithCancel(ctx)
	cursors := map[*remote]*cursor{}
	var sending sync.WaitGroup
	sending.Go(func() {
		for told := len(s.wantedSince(0)); ctx.Err() == nil; {
			down, _, changed := s.give(cursors)
			down.Wanted = s.wantedSince(told)
			told += len(down.GetWanted())
			if len(down.GetMatches())+len(down.GetWanted()) > 0 && send(down) != nil {
				return
			}
			select {
			case <-changed:
			case <-ctx.Done():
			}
		}
	})
	for up, err := receive(); err == nil; up, err = receive() {
		s.take(up, cursors)
	}
	stop()
	sending.Wait()
}
