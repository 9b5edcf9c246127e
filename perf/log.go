package main

import (
	"bufio"
	"bytes"
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/seatline/seatline/internal/matchlog/entry"
	"github.com/seatline/seatline/internal/matchlog/logfile"
	"github.com/seatline/seatline/internal/store"
)

const (
	logAuthority  = "seatline/perf"
	memorySamples = 10
)

// logCmd shows that verifying takes no more memory for a long log than for a short one.
type logCmd struct {
	Entries []int64 `default:"1000,100000" help:"The sizes of the logs. Each is rounded up to whole matches of two."`
}

func (c *logCmd) Run(ctx context.Context) error {
	_, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return err
	}
	signer, err := entry.NewSigner(logAuthority, private)
	if err != nil {
		return err
	}
	fmt.Printf("%9s %8s %16s %18s\n", "entries", "file MB", "CPU µs an entry", "most memory, MB")
	for _, entries := range c.Entries {
		if err := measureLog(ctx, signer, max(2, entries+entries%2)); err != nil {
			return err
		}
	}
	return nil
}

func measureLog(ctx context.Context, signer entry.Signer, entries int64) error {
	file, err := os.CreateTemp("", "seatline-perf-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	checkpoint, err := writeLog(ctx, file, signer, entries)
	if err != nil {
		return err
	}
	size, _ := file.Seek(0, io.SeekCurrent)
	// The checkpoint is known only now, so the file's header is replaced as it is read.
	var header bytes.Buffer
	w, err := logfile.NewWriter(&header, checkpoint, nil)
	rows := bufio.NewReader(io.NewSectionReader(file, 0, size))
	_, skipped := rows.ReadString('\n')
	if err := errors.Join(err, skipped, w.Flush()); err != nil {
		return err
	}

	in, began := &sampled{Reader: io.MultiReader(&header, rows), every: size / memorySamples}, cpuTime()
	report, err := logfile.Verify(in, logfile.Trust{Keys: []entry.PublicKey{signer.PublicKey}})
	if err != nil {
		return err
	}
	spent := cpuTime() - began - in.spent
	fmt.Printf("%9d %8.1f %16d %18.1f\n", report.Entries, float64(size)/1e6, spent.Microseconds()/entries, in.mostKB/1024)
	return nil
}

// writeLog signs duels between two commanders.
func writeLog(ctx context.Context, to io.Writer, signer entry.Signer, entries int64) (c entry.Checkpoint, err error) {
	origin, digest, drove := entry.Origin(logAuthority, "tag"), entry.Digest(nil), entry.Ticks{Live: 900, Policy: 2100}
	w, err := logfile.NewWriter(to, c, nil)
	var tree entry.Tree
	var last entry.Signed
	for err == nil && tree.Size < entries {
		match, sides := store.NewID("m"), []entry.Side{{Name: "red", Outcome: "win", Rank: 1}, {Name: "blue", Outcome: "loss", Rank: 2}}
		for i, side := range sides {
			sides[i].Occupants = []entry.Occupant{{Entrant: entry.Entrant{Kind: entry.Commander, ID: store.NewID("c")}, Team: side.Name, Role: "player", Ticks: 3000}}
		}
		for i, side := range sides {
			result := &entry.Result{
				Part: i + 1, Parts: len(sides), Entrant: side.Occupants[0].Entrant, Team: side.Name, Side: side.Name, Outcome: side.Outcome, Rank: side.Rank,
				Disposition: entry.Final, Drove: drove, Seats: []entry.Seat{{Team: side.Name, Role: "player", Drove: drove, Policies: []string{digest}}},
				Sealed: digest, Game: "tag", GameVersion: "1", SurfaceHash: digest, Clock: "realtime", Ending: entry.Final, EndedAt: time.Now(),
				Ticks: 3000, AttestedBy: "server", Sides: sides, Replay: digest,
			}
			row := entry.Row{Log: origin, Index: tree.Size, PrevDigest: last.Digest, SignedAt: time.Now(), Match: match, Result: result}
			if last, err = signer.SignRow(row); err != nil {
				return c, err
			}
			tree.Add(last.Body)
			err = errors.Join(w.Write(last), ctx.Err())
		}
	}
	if err := errors.Join(err, w.Flush()); err != nil {
		return c, err
	}
	return signer.SignCheckpoint(origin, tree.Size, tree.Root())
}

// sampled reads this process's memory each time that so many bytes have passed.
type sampled struct {
	io.Reader
	every, due int64
	mostKB     float64
	spent      time.Duration
}

func (s *sampled) Read(p []byte) (int, error) {
	n, err := s.Reader.Read(p)
	if s.due -= int64(n); s.due <= 0 || err != nil {
		began := cpuTime()
		s.due, s.mostKB = s.every, max(s.mostKB, memoryKB())
		s.spent += cpuTime() - began
	}
	return n, err
}
