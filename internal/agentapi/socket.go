package agentapi

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/fault"
)

const (
	maxStreamMessageBytes = 64 << 10
	// pingEvery is also how late an answer may be before its reader counts as behind.
	pingEvery = time.Second
)

// dropAfter is how long a reader may be behind. Tests shorten it.
var dropAfter = 30 * time.Second

// errHungUp ends a stream whose socket can carry nothing more.
var errHungUp = errors.New("the socket has closed")

// socket is a stream's connection. Its reads and writes outlive the stream, so that the program is told why that ended.
type socket struct {
	*edge
	conn *websocket.Conn
	// behind is held while a ping is overdue.
	behind sync.Mutex
}

type streamedError struct {
	Type string `json:"type"`
	ID   *int64 `json:"id,omitzero"`
	errorBody
	// Fatal says that the stream ends with it.
	Fatal bool `json:"fatal,omitzero"`
}

func (e *edge) accept(w http.ResponseWriter, r *http.Request) (*socket, error) {
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true}) // checkOrigin has run
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(maxStreamMessageBytes)
	return &socket{edge: e, conn: conn}, nil
}

func (s *socket) read() ([]byte, error) {
	_, data, err := s.conn.Read(context.Background())
	if err != nil {
		return nil, errHungUp
	}
	return data, nil
}

// readToken reads the first message of a client that cannot set a header.
func (s *socket) readToken() (string, error) {
	late := time.AfterFunc(authWait, func() { _ = s.conn.CloseNow() })
	defer late.Stop()
	data, err := s.read()
	var first struct {
		Type  string `json:"type"`
		Token string `json:"token"`
	}
	if err == nil && (json.Unmarshal(data, &first) != nil || first.Type != "auth") {
		err = errNoAuth
	}
	return first.Token, err
}

func (s *socket) send(message any) error {
	data, err := json.Marshal(message)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), dropAfter)
	defer cancel()
	if s.conn.Write(ctx, websocket.MessageText, data) != nil {
		return errHungUp
	}
	return nil
}

func (s *socket) failure(ctx context.Context, id *int64, err error) streamedError {
	return streamedError{Type: "error", ID: id, errorBody: s.publicError(ctx, err)}
}

// keepPace pings, since the network's buffers would hold minutes of observations before a write had to wait.
func (s *socket) keepPace(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pingEvery):
		}
		answered := make(chan error, 1)
		go func() {
			patience, cancel := context.WithTimeout(context.Background(), dropAfter)
			defer cancel()
			answered <- s.conn.Ping(patience)
		}()
		var err error
		select {
		case err = <-answered:
		case <-time.After(pingEvery):
			s.behind.Lock()
			select {
			case err = <-answered:
			case <-ctx.Done():
			}
			s.behind.Unlock()
		}
		if err != nil {
			return errHungUp
		}
	}
}

// awaitReader returns once the program is not behind.
func (s *socket) awaitReader() {
	s.behind.Lock()
	defer s.behind.Unlock()
}

// close tells the program why ctx ended.
func (s *socket) close(ctx context.Context) {
	cause := context.Cause(ctx)
	if errors.Is(cause, errHungUp) || errors.Is(cause, context.Canceled) {
		_ = s.conn.CloseNow()
		return
	}
	last := s.failure(context.WithoutCancel(ctx), nil, cause)
	last.Fatal = true
	status := websocket.StatusPolicyViolation
	if last.Error == fault.Busy || last.Error == fault.Internal {
		status = websocket.StatusTryAgainLater
	}
	_ = s.send(last)
	_ = s.conn.Close(status, string(last.Error))
}
