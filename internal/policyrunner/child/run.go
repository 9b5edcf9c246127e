package child

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"runtime"
	"strconv"
	"time"
)

// What the input can be blamed for.
var (
	ErrMemory  = errors.New("the task ran out of memory")
	ErrTimeout = errors.New("the task ran out of processor time")
	ErrOutput  = errors.New("the task's output is too large")
)

// ErrDeadline means that the task neither finished nor used up its processor time: the machine is too busy.
var ErrDeadline = errors.New("the task missed its deadline")

// TaskError is the error that a task returned.
type TaskError struct{ Message string }

func (e *TaskError) Error() string { return e.Message }

// Limits bound one run. Deadline counts from the start of the process, after any wait for a turn.
type Limits struct {
	MemoryBytes, OutputBytes int
	CPU, Deadline            time.Duration
}

// Default gives the limits of Run.
func Default() Limits {
	return Limits{MemoryBytes: 512 << 20, OutputBytes: 16 << 20, CPU: 5 * time.Second, Deadline: time.Minute}
}

// turns bounds the children that run at once, and with that their memory. Two let a quick task pass a slow one.
var turns = make(chan struct{}, max(2, runtime.GOMAXPROCS(0)/2))

// Run runs a registered task in a child under the default limits.
func Run(ctx context.Context, name string, input []byte) ([]byte, error) {
	return Default().Run(ctx, name, input)
}

// Run waits for a turn, and runs a registered task in a child. An error is one of this package's, a *TaskError,
// the context's, or else a failure of the process itself.
func (l Limits) Run(ctx context.Context, name string, input []byte) ([]byte, error) {
	if _, ok := registered.Load(name); !ok {
		return nil, fmt.Errorf("no task named %q is registered", name)
	}
	select {
	case turns <- struct{}{}:
		defer func() { <-turns }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	self, err := executable()
	if err != nil {
		return nil, fmt.Errorf("finding this executable: %w", err)
	}
	ctx, kill := context.WithCancelCause(ctx)
	defer kill(nil)
	ctx, cancel := context.WithTimeoutCause(ctx, l.Deadline, ErrDeadline)
	defer cancel()

	output, complaint := &capped{room: l.OutputBytes, full: func() { kill(ErrOutput) }}, &capped{room: 4 << 10, full: func() {}}
	cmd := exec.CommandContext(ctx, self, taskFlag+name, strconv.Itoa(l.MemoryBytes), l.CPU.String())
	cmd.Env, cmd.Stdout, cmd.Stderr = []string{}, output, complaint
	lifeline, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		// A write fails only if the child has gone, and Wait says why it has.
		_, _ = lifeline.Write(binary.LittleEndian.AppendUint64(nil, uint64(len(input))))
		_, _ = lifeline.Write(input)
		err = cmd.Wait()
	}
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil:
		return nil, explain(name, err, bytes.TrimSpace(complaint.data))
	}
	return output.data, nil
}

// lastWords matches what the Go runtime, or the race detector, says when it is refused memory or stack.
var lastWords = regexp.MustCompile(`out of memory|cannot allocate memory|stack overflow|failed to allocate|address space collisions`)

func explain(name string, err error, complaint []byte) error {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		switch code := exit.ExitCode(); {
		case code == exitTaskError:
			return &TaskError{string(complaint)}
		case code == exitTimeout:
			return ErrTimeout
		case code == exitMemory, lastWords.Match(complaint):
			return ErrMemory
		}
	}
	return fmt.Errorf("running the task %s in a child process: %w: %s", name, err, complaint)
}

// capped keeps the start of a stream and drops the rest.
type capped struct {
	data []byte
	room int
	full func()
}

func (c *capped) Write(p []byte) (int, error) {
	kept := min(len(p), c.room)
	c.data, c.room = append(c.data, p[:kept]...), c.room-kept
	if kept < len(p) {
		c.full()
	}
	return len(p), nil
}
