package embedded

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// folder is the absolute path of everything that one server keeps.
type folder string

func openFolder(dir string) (folder, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return "", fmt.Errorf("make the database's folder: %w", err)
	}
	return folder(dir), nil
}

func (f folder) path(name string) string { return filepath.Join(string(f), name) }

func (f folder) data() string         { return f.path("pgdata") }
func (f folder) log() string          { return f.path("postgres.log") }
func (f folder) passwordFile() string { return f.path("postgres.password") }

// The owner's lock refuses a second start. The server's lock outlasts a killed owner, and makes
// the next start wait for the shutdown.
func (f folder) ownerLock() string  { return f.path("postgres.owner.lock") }
func (f folder) serverLock() string { return f.path("postgres.server.lock") }

// major is the PostgreSQL version that wrote the data, or 0 if there is none yet.
func (f folder) major() int {
	text, _ := os.ReadFile(filepath.Join(f.data(), "PG_VERSION"))
	major, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	return major
}

// password returns the superuser's password, and chooses one if there is no data yet.
func (f folder) password(reader *account) (string, error) {
	if f.major() != 0 {
		text, err := os.ReadFile(f.passwordFile())
		if err != nil {
			return "", fmt.Errorf("read the database's password: %w", err)
		}
		return strings.TrimSpace(string(text)), nil
	}
	password := rand.Text()
	if err := os.WriteFile(f.passwordFile(), []byte(password+"\n"), 0o600); err != nil {
		return "", err
	}
	return password, reader.own(f.passwordFile())
}

// logTail returns the end of the log, where the reason for a failure is.
func (f folder) logTail() string {
	text, _ := os.ReadFile(f.log())
	return strings.TrimSpace(string(text[max(0, len(text)-2000):]))
}

// account is who the server runs as. A nil account is the current user.
type account struct{ UID, GID int }

func (a *account) own(path string) error {
	if a == nil {
		return nil
	}
	return os.Lchown(path, a.UID, a.GID)
}
