package embedded

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	pgdist "github.com/fergusstrange/embedded-postgres/v2"
)

const (
	oldestMajor  = 15
	defaultMajor = 18
	// Root's own cache folder is closed to the account that runs the server.
	sharedCache = "/var/cache/seatline"
)

var (
	downloads = map[int]pgdist.PostgresVersion{15: pgdist.V15, 16: pgdist.V16, 17: pgdist.V17, 18: pgdist.V18}

	// Where packages put the server without adding it to PATH.
	packageFolders = []string{
		"/usr/lib/postgresql/*/bin",
		"/usr/pgsql-*/bin",
		"/usr/libexec/postgresql*",
		"/opt/homebrew/opt/postgresql*/bin",
		"/usr/local/opt/postgresql*/bin",
		"/Applications/Postgres.app/Contents/Versions/*/bin",
		`C:\Program Files\PostgreSQL\*\bin`,
	}

	versionLine = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)
)

// findBinaries returns the bin folder of a server that the account can run. Existing data needs
// the major version that wrote it; 0 takes any that is new enough.
func findBinaries(ctx context.Context, as *account, want int) (string, error) {
	for bin := range installed {
		if major := majorOf(ctx, as, bin); major >= oldestMajor && (want == 0 || major == want) {
			return bin, nil
		}
	}
	needed := strconv.Itoa(want)
	if want == 0 {
		want, needed = defaultMajor, fmt.Sprintf("%d or newer", oldestMajor)
	}
	bin, err := download(ctx, as, want)
	if err != nil {
		return "", fmt.Errorf("PostgreSQL %s is not installed and could not be downloaded; install it, "+
			"for example with `apt install postgresql` or `brew install postgresql`: %w", needed, err)
	}
	return bin, nil
}

// installed yields the folders that may hold a server, the user's own choice first.
func installed(yield func(string) bool) {
	if path, err := exec.LookPath("postgres"); err == nil {
		if path, err = filepath.EvalSymlinks(path); err == nil && !yield(filepath.Dir(path)) {
			return
		}
	}
	if out, err := exec.Command("pg_config", "--bindir").Output(); err == nil && !yield(strings.TrimSpace(string(out))) {
		return
	}
	for _, pattern := range packageFolders {
		found, _ := filepath.Glob(pattern)
		for _, bin := range slices.Backward(found) {
			if !yield(bin) {
				return
			}
		}
	}
}

// majorOf returns 0 unless the folder has a whole server that the account can run.
func majorOf(ctx context.Context, as *account, bin string) int {
	if _, err := exec.LookPath(filepath.Join(bin, "initdb")); err != nil {
		return 0
	}
	out, _ := command(ctx, as, filepath.Join(bin, "postgres"), "--version").Output()
	match := versionLine.FindSubmatch(out)
	if match == nil {
		return 0
	}
	major, _ := strconv.Atoi(string(match[1]))
	return major
}

func download(ctx context.Context, as *account, major int) (string, error) {
	version, ok := downloads[major]
	if !ok {
		return "", fmt.Errorf("there is no download of version %d", major)
	}
	var provider pgdist.DownloadProvider
	if as != nil {
		provider.CacheDir = sharedCache
	}
	dist, err := provider.Acquire(ctx, pgdist.BinaryRequest{Version: version, GOOS: runtime.GOOS, GOARCH: runtime.GOARCH})
	if err != nil {
		return "", err
	}
	if as != nil {
		for _, dir := range []string{sharedCache, filepath.Dir(dist.Dir)} {
			if err := os.Chmod(dir, 0o755); err != nil {
				return "", err
			}
		}
	}
	// The lease only holds off a pruning of the cache, which nothing here does.
	return filepath.Join(dist.Dir, "bin"), dist.Release()
}
