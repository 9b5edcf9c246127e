package cluster

import (
	"net/http"
	"time"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
)

const (
	// lease is how long a worker may go unheard before its matches can be taken.
	lease     = 3 * time.Second
	beatEvery = 500 * time.Millisecond

	hopBatchBytes   = 1 << 20
	hopQueueBytes   = 128 << 20
	hopMessageBytes = 32 << 20
)

// codeMoved is private to the hop: the router acts on it, and no caller sees it.
const codeMoved fault.Code = "moved"

var (
	// ErrEnded means that the match has no lease: it has ended, or this tenant never had it.
	ErrEnded = fault.New(fault.NotInMatch, "the match has ended")

	errMoved    = fault.New(codeMoved, "the match is not held here")
	errNoWorker = fault.New(fault.Busy, "no worker can take this just now; try again shortly")
	errBacklog  = fault.New(fault.Busy, "the service is overloaded; try again shortly")
)

// Pools say what a worker is for. Live workers hold matches; batch workers run practice, and build and probe code.
type Pools struct{ Live, Batch bool }

// Address names a match. With no Match it means any batch worker.
type Address struct {
	Tenant store.Tenant
	Match  string
}

// HTTP2 notices a peer that has gone silent. Both ends of the hop use it.
func HTTP2() *http.HTTP2Config {
	return &http.HTTP2Config{SendPingTimeout: lease, PingTimeout: lease}
}
