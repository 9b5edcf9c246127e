package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/seatline/seatline/internal/service"
	"github.com/seatline/seatline/internal/store/embedded"
	"github.com/seatline/seatline/internal/tenants"
	"github.com/seatline/seatline/sdk/go/game"
)

// deployment is an api, a worker (by default in both pools), PostgreSQL and Redis as separate processes, with one studio.
type deployment struct {
	*game.Client
	worker *os.Process
	// The database's URL is a superuser's.
	databaseURL, apiAddress string
	undo                    []func()
}

func deploy(ctx context.Context, carrier game.Carrier, workerFlags ...string) (d *deployment, err error) {
	d = &deployment{}
	defer func() {
		if err != nil {
			d.stop()
		}
	}()
	dir, err := os.MkdirTemp("", "seatline-perf")
	if err != nil {
		return d, err
	}
	d.undo = append(d.undo, func() { _ = os.RemoveAll(dir) })
	if out, err := exec.CommandContext(ctx, "go", "build", "-o", dir, "./cmd/api", "./cmd/worker").CombinedOutput(); err != nil {
		return d, fmt.Errorf("go build: %w %s", err, out)
	}
	postgres, err := embedded.Start(ctx, filepath.Join(dir, "postgres"))
	if err != nil {
		return d, err
	}
	d.undo = append(d.undo, func() { _ = postgres.Stop() })
	st, err := service.OpenStore(ctx, postgres.URL())
	if err != nil {
		return d, err
	}
	defer st.Close()
	_, keys, err := tenants.New(st).CreateStudio(ctx, "perf", "")
	if err != nil {
		return d, err
	}

	redis, api, worker := freePort(), "127.0.0.1:"+freePort(), "127.0.0.1:"+freePort()
	common := []string{"--database-url", postgres.URL(), "--cluster-secret", rand.Text(), "--log-level", "error"}
	if _, err := d.start("redis-server", "--bind", "127.0.0.1", "--port", redis, "--save", ""); err != nil {
		return d, err
	}
	if d.worker, err = d.start(filepath.Join(dir, "worker"), slices.Concat(common, []string{"--listen", worker}, workerFlags)...); err != nil {
		return d, err
	}
	if err := answers(ctx, "http://"+worker+"/readyz"); err != nil {
		return d, err
	}
	d.databaseURL, d.apiAddress = postgres.URL(), api
	if _, err := d.start(filepath.Join(dir, "api"), append(common, "--listen", api, "--public-url", "http://"+api, "--redis-url", "redis://127.0.0.1:"+redis)...); err != nil {
		return d, err
	}
	if err := answers(ctx, "http://"+api+"/readyz"); err != nil {
		return d, err
	}
	quiet := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError}))
	if d.Client, err = game.Dial(game.Config{URL: "http://" + api, Key: keys.Test, Carrier: carrier, Log: quiet}); err == nil {
		d.undo = append(d.undo, d.Close)
	}
	return d, err
}

// start runs a program until stop.
func (d *deployment) start(path string, args ...string) (*os.Process, error) {
	cmd := exec.Command(path, args...)
	cmd.Stderr = os.Stderr
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	d.undo = append(d.undo, func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	return cmd.Process, nil
}

func (d *deployment) stop() {
	for _, undo := range slices.Backward(d.undo) {
		undo()
	}
}

func freePort() string {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	defer l.Close()
	_, port, _ := net.SplitHostPort(l.Addr().String())
	return port
}

func answers(ctx context.Context, url string) (err error) {
	for range 300 {
		var res *http.Response
		if res, err = http.Get(url); err == nil {
			if _ = res.Body.Close(); res.StatusCode == http.StatusOK {
				return nil
			}
		}
		if err := pause(ctx, 100*time.Millisecond); err != nil {
			return err
		}
	}
	return errors.Join(fmt.Errorf("%s is not ready", url), err)
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
