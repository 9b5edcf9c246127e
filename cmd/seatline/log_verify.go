package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/go-json-experiment/json"

	"github.com/seatline/seatline/internal/matchlog/logfile"
)

// An empty --keys or --since, as from a variable that is not set, must fail and not trust less.
type logVerifyCmd struct {
	File  string  `arg:"" help:"The exported log, or - for standard input."`
	Keys  *string `placeholder:"FILE" help:"Trust only these keys: the service's keys.json, or verifiers, one a line. Without it, a forged file can pass."`
	Since *string `placeholder:"FILE" help:"An earlier checkpoint or export, which the log must extend. Without it, a rewritten history can pass."`
	Save  string  `placeholder:"FILE" help:"If the log is sound, keep its checkpoint here, for the next --since."`
	JSON  bool    `help:"Print one line of JSON."`
}

func (c *logVerifyCmd) Run(ctx context.Context, command *kong.Context) error {
	trust, err := c.trust()
	if err != nil {
		return err
	}
	file := os.Stdin
	if c.File != "-" {
		if file, err = os.Open(c.File); err != nil {
			return err
		}
		defer file.Close()
	}
	if saved, err := os.Stat(c.Save); err == nil {
		if read, err := file.Stat(); err == nil && os.SameFile(saved, read) {
			return errors.New("--save would replace the log itself")
		}
	}
	defer context.AfterFunc(ctx, func() { file.Close() })() // so that an interrupt ends the reading
	report, err := logfile.Verify(file, trust)
	if failure, bad := errors.AsType[*logfile.Failure](err); bad {
		if c.JSON {
			printLogJSON(command.Stdout, map[string]any{"ok": false, "failure": failure})
		}
		return fmt.Errorf("%s does not verify: %w", file.Name(), failure)
	} else if err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	if c.Save != "" {
		if err := writeWhole(c.Save, func(to io.Writer) error {
			_, err := io.WriteString(to, report.Checkpoint.Note)
			return err
		}); err != nil {
			return err
		}
	}
	c.print(command.Stdout, report, trust)
	return nil
}

func (c *logVerifyCmd) trust() (trust logfile.Trust, err error) {
	if c.Keys != nil {
		if trust.Keys, err = readFlagFile("--keys", *c.Keys, logfile.ReadKeys); err != nil {
			return trust, err
		}
	}
	if c.Since != nil {
		since, err := readFlagFile("--since", *c.Since, logfile.ReadCheckpoint)
		return logfile.Trust{Keys: trust.Keys, Since: &since}, err
	}
	return trust, nil
}

func readFlagFile[T any](flag, path string, read func(io.Reader) (T, error)) (value T, err error) {
	file, err := os.Open(path)
	if err != nil {
		return value, fmt.Errorf("%s: %w", flag, err)
	}
	defer file.Close()
	if value, err = read(file); err != nil {
		err = fmt.Errorf("%s %s: %w", flag, path, err)
	}
	return value, err
}

func (c *logVerifyCmd) print(out io.Writer, r logfile.Report, trust logfile.Trust) {
	var since int64
	if trust.Since != nil {
		since = trust.Since.Size
	}
	if c.JSON {
		printLogJSON(out, map[string]any{
			"ok": true, "log": r.Checkpoint.Origin, "size": r.Checkpoint.Size, "root": r.Checkpoint.Root.String(), "matches": r.Matches,
			"entries": r.Entries, "amendments": r.Amendments, "sealed": r.Sealed, "keys": r.Keys, "pinned": r.Pinned, "since": since,
		})
		return
	}
	keys := "from the file itself, so this does not show who signed it; pin the published ones with --keys"
	if r.Pinned {
		keys = "pinned by " + *c.Keys
	}
	history := "not compared with an earlier checkpoint, so a rewrite or a rollback by the keys' holder would not show; give one with --since"
	if since > 0 {
		history = fmt.Sprintf("rows 0 to %d are those of %s", since-1, *c.Since)
	}
	fmt.Fprintf(out, "ok: %q, rows 0 to %d\nmatches: %d, entries: %d, amendments: %d, sealed parts: %d\nroot: %s\nkeys: %s, %s\nhistory: %s\n",
		r.Checkpoint.Origin, r.Checkpoint.Size-1, r.Matches, r.Entries, r.Amendments, r.Sealed, r.Checkpoint.Root, strings.Join(r.Keys, " "), keys, history)
}

func printLogJSON(out io.Writer, verdict map[string]any) {
	line, _ := json.Marshal(verdict, json.Deterministic(true)) // Numbers, and text that was JSON.
	fmt.Fprintf(out, "%s\n", line)
}
