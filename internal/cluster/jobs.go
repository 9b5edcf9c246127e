package cluster

import (
	"strings"

	hopv1 "github.com/seatline/seatline/gen/seatline/cluster/v1"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
)

// NewJobID names a match that lives and dies with this worker. The id says where it is, so it needs no lease.
func (w *Worker) NewJobID() string { return store.NewID("j") + "." + w.id }

// jobWorker returns the worker that a job's id names, or "" for any other id.
func jobWorker(match string) string {
	_, worker, _ := strings.Cut(match, ".")
	return worker
}

// OpenJob lets a tenant's links reach a job, until the returned function is called.
func (w *Worker) OpenJob(at Address, m *matches.Match) (closeJob func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.jobs[at] = m
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.jobs, at)
	}
}

// Wake signals a topic's watchers on every api. It goes over the hop, so a worker needs no Redis.
func (w *Worker) Wake(topic string) {
	w.mu.RLock()
	defer w.mu.RUnlock()
	for c := range w.callers {
		c.reply(&hopv1.Reply{Wake: topic})
	}
}

func (w *Worker) addCaller(c *caller) (remove func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.callers[c] = struct{}{}
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.callers, c)
	}
}
