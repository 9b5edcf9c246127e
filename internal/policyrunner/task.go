package policyrunner

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/seatline/seatline/internal/policyrunner/child"
)

// task is a pure function that has no fuel, so it runs in a child process, where it can open no file.
type task[In, Out any] struct {
	name string // as in "bundling took too long"
	do   func(In) (Out, *Error)
}

type taskReply[Out any] struct {
	Value   Out
	Failure *Error
}

func (t task[In, Out]) register() {
	child.Register(t.name, func(input []byte) ([]byte, error) {
		var in In
		if err := errors.Join(child.OpenNothing(), json.Unmarshal(input, &in)); err != nil {
			return nil, err
		}
		out, failure := t.do(in)
		return json.Marshal(taskReply[Out]{out, failure})
	})
}

// builtCache holds tasks' replies by the digest of their whole input, so it tells a tenant only what that
// tenant's own input would. It has 32 MiB at most.
type builtCache = *lru.Cache[[sha256.Size]byte, []byte]

const maxCachedReplies, maxCachedBytes = 128, 256 << 10

func newBuiltCache() builtCache {
	cache, _ := lru.New[[sha256.Size]byte, []byte](maxCachedReplies) // It fails only on a size below one.
	return cache
}

func (t task[In, Out]) run(ctx context.Context, e *Engine, in In) (out Out, _ error) {
	input, err := json.Marshal(in)
	if err != nil {
		return out, err
	}
	key := sha256.Sum256(append([]byte(t.name), input...))
	output, cached := e.built.Get(key)
	if !cached {
		if output, err = child.Run(ctx, t.name, input); err != nil {
			return out, blame(t.name, err)
		}
		if len(output) <= maxCachedBytes {
			e.built.Add(key, output)
		}
	}
	var reply taskReply[Out]
	if err := json.Unmarshal(output, &reply); err != nil {
		return out, fmt.Errorf("reading the result of %s: %w", t.name, err)
	}
	if reply.Failure != nil {
		return out, reply.Failure
	}
	return reply.Value, nil
}

// blame turns a limit that a child reached into the policy's error, and leaves any other failure ours.
func blame(doing string, err error) error {
	switch limits := child.Default(); {
	case errors.Is(err, child.ErrTimeout):
		return newError(Timeout, "%s needed more than %v of processor time", doing, limits.CPU)
	case errors.Is(err, child.ErrMemory):
		return newError(MemoryLimit, "%s needed more than %d MiB of memory", doing, limits.MemoryBytes>>20)
	case errors.Is(err, child.ErrOutput):
		return newError(TooLarge, "%s gave a result that is far too large", doing)
	}
	return fmt.Errorf("%s: %w", doing, err)
}
