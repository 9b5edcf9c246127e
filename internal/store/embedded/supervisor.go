package embedded

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
)

// planVariable holds a supervisor's plan, and marks the process as a supervisor.
const planVariable = "SEATLINE_POSTGRES_SUPERVISOR"

// plan is what an owner asks of its supervisor.
type plan struct {
	Home      folder
	Bin       string
	Port      int
	Account   *account
	Temporary bool
}

// This is in init so that every program that imports the package, a test too, can supervise.
func init() {
	text, ok := os.LookupEnv(planVariable)
	if !ok {
		return
	}
	if err := supervise(text); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func supervise(text string) error {
	var job plan
	if err := json.Unmarshal([]byte(text), &job); err != nil {
		return fmt.Errorf("read %s: %w", planVariable, err)
	}
	ctx, cancel := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		cancel()
	}()
	err := job.run(ctx)
	if ctx.Err() == nil {
		return err
	}
	if job.Temporary {
		return os.RemoveAll(string(job.Home))
	}
	return nil
}

// supervisor is the owner's hold on a supervisor process.
type supervisor struct {
	lifeline io.Closer
	exited   chan struct{}
	err      error // set before exited closes
}

func startSupervisor(job plan) (*supervisor, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(job)
	if err != nil {
		return nil, err
	}
	var complaint bytes.Buffer
	cmd := exec.Command(self, "postgres-supervisor") // the argument only labels it in a process list
	cmd.Env = append(os.Environ(), planVariable+"="+string(text))
	cmd.Stderr = &complaint
	cmd.SysProcAttr = detached()
	lifeline, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	s := &supervisor{lifeline: lifeline, exited: make(chan struct{})}
	go func() {
		defer close(s.exited)
		if s.err = cmd.Wait(); s.err != nil && complaint.Len() > 0 {
			s.err = errors.New(strings.TrimSpace(complaint.String()))
		}
	}()
	return s, nil
}

func (s *supervisor) stop() error {
	_ = s.lifeline.Close()
	<-s.exited
	return s.err
}
