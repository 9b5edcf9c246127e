package embedded

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/jackc/pgx/v5/pgconn"
)

const (
	superuser     = "postgres"
	startTimeout  = 2 * time.Minute // long enough for crash recovery on a slow disk
	portAttempts  = 3
	wrongPassword = "28P01" // SQLSTATE
)

// Postgres is a running server.
type Postgres struct {
	url  string
	stop func() error
}

// Start runs a server on a free loopback port, with its data in dir. The context bounds only the
// start: the server runs until Stop, or until this process ends.
func Start(ctx context.Context, dir string) (*Postgres, error) { return start(ctx, dir, false) }

// StartTemporary runs a server that never syncs its data to disk, and deletes it on stopping.
func StartTemporary(ctx context.Context) (*Postgres, error) {
	dir, err := os.MkdirTemp("", "seatline-postgres-")
	if err != nil {
		return nil, err
	}
	p, err := start(ctx, dir, true)
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	return p, nil
}

// URL is the address of the server's database, with the superuser's password.
func (p *Postgres) URL() string { return p.url }

// Stop shuts the server down and waits for it. Later calls return the same result.
func (p *Postgres) Stop() error { return p.stop() }

func start(ctx context.Context, dir string, temporary bool) (_ *Postgres, err error) {
	home, err := openFolder(dir)
	if err != nil {
		return nil, err
	}
	claim := flock.New(home.ownerLock())
	if free, err := claim.TryLock(); err != nil {
		return nil, fmt.Errorf("lock %s: %w", home, err)
	} else if !free {
		return nil, fmt.Errorf("another process is using the database in %s: stop it, or choose another folder", home)
	}
	defer func() {
		if err != nil {
			_ = claim.Close()
		}
	}()

	job := plan{Home: home, Temporary: temporary}
	if job.Account, err = serverAccount(home); err != nil {
		return nil, err
	}
	password, err := home.password(job.Account)
	if err != nil {
		return nil, err
	}
	if job.Bin, err = findBinaries(ctx, job.Account, home.major()); err != nil {
		return nil, err
	}
	for attempt := 1; ; attempt++ {
		child, address, err := launch(ctx, job, password)
		if err == nil {
			stop := func() error { return errors.Join(child.stop(), claim.Close()) }
			return &Postgres{url: address, stop: sync.OnceValue(stop)}, nil
		}
		// Someone else can take the port between our choosing it and the server binding it.
		if attempt == portAttempts || !strings.Contains(err.Error(), "could not bind") {
			return nil, fmt.Errorf("start PostgreSQL in %s: %w", home, err)
		}
	}
}

// launch starts a supervisor and waits until its server accepts our password.
func launch(ctx context.Context, job plan, password string) (_ *supervisor, address string, err error) {
	if job.Port, err = freePort(); err != nil {
		return nil, "", err
	}
	address = (&url.URL{
		Scheme: "postgres", User: url.UserPassword(superuser, password),
		Host: "127.0.0.1:" + strconv.Itoa(job.Port), Path: "/postgres", RawQuery: "sslmode=disable",
	}).String()
	child, err := startSupervisor(job)
	if err != nil {
		return nil, "", err
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for {
		conn, err := pgconn.Connect(ctx, address)
		if err == nil {
			_ = conn.Close(ctx)
			return child, address, nil
		}
		if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == wrongPassword {
			return nil, "", errors.Join(fmt.Errorf("%s does not hold this database's password", job.Home.passwordFile()), child.stop())
		}
		select {
		case <-child.exited:
			return nil, "", errors.Join(errors.New("it stopped while starting"), child.stop())
		case <-ctx.Done():
			return nil, "", errors.Join(ctx.Err(), child.stop())
		case <-time.After(15 * time.Millisecond):
		}
	}
}

func freePort() (int, error) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	return l.Addr().(*net.TCPAddr).Port, l.Close()
}
