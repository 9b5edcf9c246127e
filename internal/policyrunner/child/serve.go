package child

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strconv"
	"sync"
	"time"
)

// taskFlag marks a child. No main knows it, so a child that finds no task to run stops at its arguments.
const taskFlag = "--seatline-child-task="

// The Go runtime itself exits with 2 to 5.
const (
	exitTaskError = 70 + iota
	exitMemory
	exitTimeout
	exitBroken
)

const watchEvery = 5 * time.Millisecond

var registered sync.Map

// Register names a task. Call it from an init function, after all that the task needs is set up: in the child it
// runs the task and never returns, which is what lets any program be a child, a test too.
func Register(name string, task func(input []byte) (output []byte, err error)) {
	if _, taken := registered.LoadOrStore(name, nil); taken {
		panic("child: two tasks are named " + name)
	}
	if len(os.Args) != 4 || os.Args[1] != taskFlag+name {
		return
	}
	input, err := enter(os.Args[2], os.Args[3])
	exitOn(err, exitBroken)
	output, err := task(input)
	exitOn(err, exitTaskError)
	_, err = os.Stdout.Write(output)
	exitOn(err, exitBroken)
	os.Exit(0)
}

func exitOn(err error, code int) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(code)
	}
}

// enter puts this process under its limits, and only then reads the input.
func enter(memoryArg, cpuArg string) ([]byte, error) {
	memory, badMemory := strconv.Atoi(memoryArg)
	cpu, badCPU := time.ParseDuration(cpuArg)
	if err := errors.Join(badMemory, badCPU); err != nil {
		return nil, err
	}
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(400) // A child is short-lived, so collecting is mostly waste until it nears its limit.
	debug.SetMemoryLimit(int64(memory / 4 * 3))
	debug.SetMaxStack(memory / 4)
	if err := confine(uint64(memory + memory/2)); err != nil {
		return nil, fmt.Errorf("limiting the process: %w", err)
	}
	go watch(time.Tick(watchEvery), uint64(memory), cpu) // The first timer opens a descriptor, so it precedes the task.

	var size uint64
	if err := binary.Read(os.Stdin, binary.LittleEndian, &size); err != nil {
		return nil, err
	}
	input := make([]byte, size)
	if _, err := io.ReadFull(os.Stdin, input); err != nil {
		return nil, err
	}
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // It ends when the parent does.
		os.Exit(exitBroken)
	}()
	return input, nil
}

func watch(ticks <-chan time.Time, memory uint64, cpu time.Duration) {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for range ticks {
		if metrics.Read(samples); samples[0].Value.Uint64()-samples[1].Value.Uint64() > memory {
			os.Exit(exitMemory)
		}
		if processorTime() > cpu {
			os.Exit(exitTimeout)
		}
	}
}
