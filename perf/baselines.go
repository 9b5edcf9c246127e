package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// baselines is the folder with the Node programs that we compare with.
type baselines string

func (b baselines) path(parts ...string) string {
	return filepath.Join(string(b), filepath.Join(parts...))
}

// install fetches the baselines' packages unless they are there.
func (b baselines) install(ctx context.Context) error {
	if _, err := os.Stat(b.path("node_modules", ".package-lock.json")); err == nil {
		return nil
	}
	npm := exec.CommandContext(ctx, "npm", "ci", "--no-audit", "--no-fund", "--ignore-scripts")
	npm.Dir = string(b)
	if out, err := npm.CombinedOutput(); err != nil {
		return fmt.Errorf("npm ci: %w %s", err, out)
	}
	return nil
}

// node runs a baseline in its folder and reads the JSON that it prints.
func (b baselines) node(ctx context.Context, result any, args ...string) error {
	node := exec.CommandContext(ctx, "node", args...)
	node.Dir, node.Stderr = string(b), os.Stderr
	out, err := node.Output()
	if err != nil {
		return fmt.Errorf("node %s: %w", args[0], err)
	}
	return json.Unmarshal(out, result)
}
