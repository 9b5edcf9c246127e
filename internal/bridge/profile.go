package bridge

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/gofrs/flock"
	"golang.org/x/oauth2"
)

// profile is what the bridge keeps of one game under one name. Several bridges may share it.
type profile struct {
	URL string `json:"url"`
	// ClientID and TokenURL refresh the token.
	ClientID string        `json:"clientId,omitzero"`
	TokenURL string        `json:"tokenUrl,omitzero"`
	Token    *oauth2.Token `json:"token,omitzero"`
	Pinned   *surface      `json:"pinned,omitzero"`
}

// edit changes the stored profile under a lock that other processes respect.
func (c Config) edit(change func(*profile) error) error {
	if err := os.MkdirAll(c.Folder, 0o700); err != nil {
		return err
	}
	name := sha256.Sum256([]byte(c.Profile + " " + c.URL))
	path := filepath.Join(c.Folder, hex.EncodeToString(name[:12])+".json")
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()

	p := profile{URL: c.URL}
	before, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(before, &p)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s cannot be read; delete it to sign in afresh: %w", path, err)
	}
	if err := change(&p); err != nil {
		return err
	}
	after, err := json.Marshal(p, json.Deterministic(true))
	if err != nil || bytes.Equal(before, after) {
		return err
	}
	if err := os.WriteFile(path+".new", after, 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
