package dev

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/secret"
	"github.com/seatline/seatline/internal/tenants"
	"github.com/seatline/seatline/sdk/go/game"
)

// studio is the file dev.json. The database holds only digests, so the secrets are kept
// here, and a harness that was set up once still works after a restart.
type studio struct {
	StudioKey      string `json:"studioKey"`
	LiveKey        string `json:"liveKey"`
	CommanderToken string `json:"commanderToken"`
	// Tokens has that of every game's demo commander, by its id, so that changing games loses none.
	Tokens map[string]string `json:"commanderTokens"`
	// DatabaseURL is good for this run alone.
	DatabaseURL string `json:"databaseUrl"`

	path string
}

// loadStudio returns the studio "dev" with a test key that works, and makes it on the first run.
func loadStudio(ctx context.Context, st *store.Store, dir, databaseURL string) (*studio, error) {
	s := &studio{Tokens: map[string]string{}, path: filepath.Join(dir, "dev.json")}
	data, err := os.ReadFile(s.path)
	if err == nil {
		err = json.Unmarshal(data, s)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("reading %s: %w", s.path, err)
	}
	s.DatabaseURL = databaseURL

	studios := tenants.New(st)
	if _, err := studios.Authenticate(ctx, s.StudioKey); !fault.Is(err, fault.BadToken) {
		return s, err
	}
	_, keys, err := studios.CreateStudio(ctx, "dev", "")
	if _, tenant, _, known := secret.Parse(s.StudioKey); fault.Is(err, fault.Exists) && known {
		keys.Live = s.LiveKey // the test key was revoked
		_, keys.Test, err = studios.CreateKey(ctx, tenant, "dev")
	}
	if fault.Is(err, fault.Exists) {
		return nil, fmt.Errorf("%s has a database but no keys in dev.json; restore that file, or use another --data", dir)
	} else if err != nil {
		return nil, err
	}
	s.StudioKey, s.LiveKey = keys.Test, keys.Live
	return s, s.save()
}

// keepToken makes a token for the demo commander, unless the saved one still works.
func (s *studio) keepToken(ctx context.Context, st *store.Store, client *game.Client, commander string) error {
	s.CommanderToken = cmp.Or(s.Tokens[commander], s.CommanderToken)
	agent, err := (&commanders.Service{Store: st}).Authenticate(ctx, s.CommanderToken)
	if err != nil || agent.Commander != commander {
		rotated, err := client.Commanders.RotateCommanderToken(ctx, &pb.RotateCommanderTokenRequest{Commander: commander})
		if err != nil {
			return err
		}
		s.CommanderToken = rotated.GetToken()
	}
	s.Tokens[commander] = s.CommanderToken
	return s.save()
}

// save replaces the file whole, since the keys cannot be made again.
func (s *studio) save() error {
	data, err := json.Marshal(s, jsontext.Multiline(true))
	if err != nil {
		return err
	}
	if err := os.WriteFile(s.path+".new", append(data, '\n'), 0o600); err != nil {
		return err
	}
	return os.Rename(s.path+".new", s.path)
}
