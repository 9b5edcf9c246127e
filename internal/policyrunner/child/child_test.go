package child

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var hoard [][]byte

func descend(n int) int {
	if n < 0 {
		return 0
	}
	return descend(n+1) + 1
}

func init() {
	Register("echo", func(input []byte) ([]byte, error) { return input, nil })
	Register("environment", func([]byte) ([]byte, error) { return []byte(strings.Join(os.Environ(), "\n")), nil })
	Register("refuse", func(input []byte) ([]byte, error) { return nil, errors.New(string(input)) })
	Register("panic", func([]byte) ([]byte, error) { panic("a bug") })
	Register("sleep", func([]byte) ([]byte, error) { time.Sleep(time.Hour); return nil, nil })
	Register("recurse", func([]byte) ([]byte, error) { return make([]byte, descend(0)), nil })
	Register("spin", func([]byte) ([]byte, error) {
		for {
			runtime.Gosched()
		}
	})
	Register("hoard", func([]byte) ([]byte, error) {
		for range 192 {
			hoard = append(hoard, bytes.Repeat([]byte{1}, 1<<20))
		}
		return nil, nil
	})
}

func with(change func(*Limits)) Limits {
	limits := Default()
	change(&limits)
	return limits
}

func TestInputAndOutputPassWhole(t *testing.T) {
	for _, input := range [][]byte{nil, bytes.Repeat([]byte("\x00\xff\r\n"), 1<<19)} {
		output, err := Run(t.Context(), "echo", input)
		require.NoError(t, err)
		assert.True(t, bytes.Equal(input, output))
	}
}

func TestTheEnvironmentStaysBehind(t *testing.T) {
	t.Setenv("SEATLINE_SECRET", "hunter2")
	output, err := Run(t.Context(), "environment", nil)
	require.NoError(t, err)
	assert.NotContains(t, string(output), "hunter2")
	assert.NotContains(t, string(output), "PATH=")
}

func TestFailuresAreToldApart(t *testing.T) {
	_, err := Run(t.Context(), "refuse", []byte("out of memory, it says"))
	assert.Equal(t, &TaskError{"out of memory, it says"}, err)
	_, err = Run(t.Context(), "panic", nil)
	assert.ErrorContains(t, err, "panic: a bug")
	_, err = Run(t.Context(), "absent", nil)
	assert.ErrorContains(t, err, "no task named")
	assert.Panics(t, func() { Register("echo", nil) })
}

func TestEachLimitHasItsError(t *testing.T) {
	_, err := Run(t.Context(), "hoard", nil)
	require.NoError(t, err, "it fits the default")
	small := with(func(l *Limits) { l.MemoryBytes = 64 << 20 })
	for task, c := range map[string]struct {
		limits Limits
		want   error
	}{
		"hoard":   {small, ErrMemory},
		"recurse": {small, ErrMemory},
		"spin":    {with(func(l *Limits) { l.CPU = 50 * time.Millisecond }), ErrTimeout},
		"sleep":   {with(func(l *Limits) { l.Deadline = 50 * time.Millisecond }), ErrDeadline},
		"echo":    {with(func(l *Limits) { l.OutputBytes = 3 }), ErrOutput},
	} {
		_, err := c.limits.Run(t.Context(), task, []byte("four"))
		assert.ErrorIs(t, err, c.want, task)
	}
}

func TestAChildWaitsForATurn(t *testing.T) {
	for range cap(turns) {
		turns <- struct{}{}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	_, err := Run(ctx, "echo", nil)
	assert.ErrorIs(t, err, context.DeadlineExceeded)
	for range cap(turns) {
		<-turns
	}
	_, err = Run(t.Context(), "echo", nil)
	assert.NoError(t, err)
	assert.Empty(t, turns)
}

func TestAChildEndsWithItsParent(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), os.Args[0], taskFlag+"sleep", "500000000", "1h")
	cmd.Stdin = bytes.NewReader(binary.LittleEndian.AppendUint64(nil, 0)) // then closed, as by a parent's death
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	require.Error(t, cmd.Run())
	assert.Equal(t, exitBroken, cmd.ProcessState.ExitCode())
	assert.Empty(t, complaint.String(), "the task had started")
}

func BenchmarkRun(b *testing.B) {
	for b.Loop() {
		_, err := Run(b.Context(), "echo", nil)
		require.NoError(b, err)
	}
}
