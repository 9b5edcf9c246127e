package policyrunner

import (
	"crypto/sha256"
	"fmt"

	"github.com/seatline/seatline/internal/policyrunner/cow"
)

// Memory returns the policy's state between two calls, for Restore, or nil while no instance is running.
// It loads the program once more, to keep only what differs from that. Lines of log that wait are no part of it.
func (r *Runner) Memory() ([]byte, error) {
	if r.instance == nil {
		return nil, nil
	}
	base, err := r.engine.Load(r.manifest, r.program, r.seed)
	if err != nil {
		return nil, fmt.Errorf("saving a policy's memory: %s", err.Error())
	}
	defer base.Close()
	s := &saved{Seed: r.seed, Kills: r.kills, Timeouts: r.timeouts}
	if err := r.instance.guest.save(base.guest, s); err != nil {
		return nil, fmt.Errorf("saving a policy's memory: %w", err)
	}
	return s.encode(r.identity())
}

// Restore makes the Runner go on as the one that gave memory would have, with its seed, and without calling init.
// Restarts still counts only this Runner's own. Empty memory changes nothing, and neither does memory that is
// refused: from another Version, program or limit, or damaged. The error is never an *Error.
func (r *Runner) Restore(memory []byte) error {
	if len(memory) == 0 {
		return nil
	}
	if err := r.restore(memory); err != nil {
		return fmt.Errorf("restoring a policy's memory: %s", err.Error())
	}
	return nil
}

func (r *Runner) restore(memory []byte) error {
	if r.final != nil {
		return r.final
	}
	if failure := r.program.check(r.manifest); failure != nil {
		return failure
	}
	s, err := decodeSaved(memory, r.identity(), cow.MaxDiff(r.engine.js.MaxMemory(r.manifest.Control.Policy.MemoryBytes)))
	if err != nil {
		return err
	}
	in, err := r.engine.Load(r.manifest, r.program, s.Seed)
	if err != nil {
		return err
	}
	if err := in.guest.restore(s); err != nil {
		in.Close()
		return err
	}
	in.TakeLogs() // The script said this when it first ran.
	if r.instance != nil {
		r.discard()
	}
	r.instance, r.seed, r.kills, r.timeouts = in, s.Seed, s.Kills, s.Timeouts
	return nil
}

// identity names all that a saved state depends on.
func (r *Runner) identity() []byte {
	digest, limits := sha256.New(), r.manifest.Control.Policy
	fmt.Fprintln(digest, savedFormat, Version, r.program.Runtime, limits.MemoryBytes, limits.MsPerCall)
	digest.Write(r.program.Code)
	return digest.Sum(nil)
}
