// Package sendqueue lets many goroutines write to one stream without waiting for it.
package sendqueue

import (
	"context"
	"sync"
)

// Queue gathers items while its sender is busy, and hands them over in batches.
type Queue[T any] struct {
	batchWeight, maxWeight int
	ready                  chan struct{}

	mu      sync.Mutex
	items   []T
	weights []int
	weight  int
}

// New returns a queue that holds maxWeight, and whose batches pass batchWeight only when one item does.
func New[T any](batchWeight, maxWeight int) *Queue[T] {
	return &Queue[T]{batchWeight: batchWeight, maxWeight: maxWeight, ready: make(chan struct{}, 1)}
}

// Put adds an item, and reports false if the queue is full.
func (q *Queue[T]) Put(item T, weight int) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.weight >= q.maxWeight {
		return false
	}
	q.items, q.weights, q.weight = append(q.items, item), append(q.weights, weight), q.weight+weight
	select {
	case q.ready <- struct{}{}:
	default:
	}
	return true
}

// Take waits for the next batch. Only one goroutine may call it.
func (q *Queue[T]) Take(ctx context.Context) ([]T, error) {
	for {
		if batch := q.next(); len(batch) > 0 {
			return batch, nil
		}
		select {
		case <-q.ready:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

// Drain sends batches until send fails or ctx ends.
func (q *Queue[T]) Drain(ctx context.Context, send func([]T) error) error {
	for {
		batch, err := q.Take(ctx)
		if err == nil {
			err = send(batch)
		}
		if err != nil {
			return err
		}
	}
}

func (q *Queue[T]) next() []T {
	q.mu.Lock()
	defer q.mu.Unlock()
	n, weight := 0, 0
	for n < len(q.items) && (n == 0 || weight+q.weights[n] <= q.batchWeight) {
		weight += q.weights[n]
		n++
	}
	batch := q.items[:n:n]
	q.items, q.weights, q.weight = q.items[n:], q.weights[n:], q.weight-weight
	if len(q.items) == 0 {
		q.items = nil // lets the batch's memory go
	}
	return batch
}
