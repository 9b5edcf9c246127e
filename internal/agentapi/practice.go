package agentapi

import (
	"cmp"
	"context"
	"math/rand/v2"
	"time"

	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/practice"
)

const (
	maxDelayTicks   = 1000
	maxOptionsBytes = 64 << 10
	// While it waits, a call checks its credential and counts as presence this often.
	recheckEvery = 2 * time.Second
)

type stillRunning struct {
	Running bool   `json:"running"`
	Handle  string `json:"handle"`
	Tick    int64  `json:"tick"`
}

func (c *call) practice() (any, error) {
	if _, err := c.scoped(settings.Practice); err != nil {
		return nil, err
	}
	run := practice.Run{Tenant: c.agent.Tenant, ID: c.args.text("handle"), Commander: c.agent.Commander, Role: c.role}
	cancel := c.args.flag("cancel")
	if c.args.has("handle") && (c.args.has("opponent") || c.args.has("ticks")) || cancel && run.ID == "" {
		c.args.fail("handle", "given alone, or with cancel")
	}
	switch {
	case c.args.err != nil:
		return nil, c.args.err
	case cancel:
		if err := c.Practice.Cancel(c.ctx, run); err != nil {
			return nil, err
		}
		fallthrough
	case run.ID != "":
		return c.follow(run, 0)
	}

	spec, err := c.practiceSpec()
	if err == nil {
		err = c.Practice.Start(c.ctx, &run, spec, c.surface.Manifest.Control.Practice.Concurrent)
	}
	if err != nil {
		return nil, err
	}
	result, err := c.follow(run, spec.Ticks)
	if err != nil {
		// Nobody has its handle, so nobody could read the result. If this fails too, the run plays out.
		ctx, done := context.WithTimeout(context.WithoutCancel(c.ctx), touchTimeout)
		defer done()
		_ = c.Practice.Cancel(ctx, run)
	}
	return result, err
}

func (c *call) practiceSpec() (spec practice.Spec, err error) {
	m, args := c.surface.Manifest, c.args
	if c.agent.ForOneSeat && c.agent.Open(c.role) == nil {
		err := errNoSeat
		return spec, err
	}
	args.require("opponent", "ticks")
	spec = practice.Spec{
		Game: m.ID, Version: m.Version, Team: m.Teams.Values[0], Opponent: args.text("opponent"), Seed: rand.Int64N(1 << 31),
		Ticks: args.bounded("ticks", 1, m.Control.Practice.MaxTicks), DelayTicks: args.bounded("delayTicks", 0, maxDelayTicks),
	}
	spec.Allies = cmp.Or(args.text("allies"), spec.Opponent)
	if spec.AnySeed = !args.has("seed"); !spec.AnySeed {
		spec.Seed = args.integer("seed", 0)
	}
	if !m.Opponents.Has(spec.Opponent) {
		args.fail("opponent", "%s", m.Opponents.Describe())
	}
	if !m.Opponents.Has(spec.Allies) && spec.Allies != practice.OwnPolicies {
		args.fail("allies", `"policy", or %s`, m.Opponents.Describe())
	}
	if args.has("artifact") {
		inner, err := parseArguments(args.object("artifact"), artifactMembers)
		if err != nil {
			return spec, fault.Under("artifact", err)
		}
		spec.Artifact = inner.artifact()
		args.err = cmp.Or(args.err, fault.Under("artifact", inner.err))
	}
	spec.Options, err = settings.CleanJSON("options", m.MatchOptions, string(args.object("options")), maxOptionsBytes)
	if err := cmp.Or(args.err, err); err != nil {
		return spec, err
	}
	if seat := c.agent.Open(c.role); seat != nil {
		spec.Team = seat.Seat.Team
	}
	own, err := c.settings()
	if err != nil {
		return spec, err
	}
	spec.Settings = settings.Encode(own)
	spec.Policies, err = c.practisingVersions(spec)
	return spec, err
}

// practisingVersions fixes now which saved policies play, so that a deploy while the run waits cannot change it.
func (c *call) practisingVersions(spec practice.Spec) (map[string]int, error) {
	versions := map[string]int{}
	for _, role := range c.agent.Roles {
		switch {
		case role == c.role && spec.Artifact != nil:
			versions[role] = 0
		case role == c.role || spec.Allies == practice.OwnPolicies:
			version, err := c.library(role).Current(c.ctx, c.surface.PolicyHash)
			if err != nil {
				return nil, err
			} else if version != 0 {
				versions[role] = version
			}
		}
	}
	if _, has := versions[c.role]; !has {
		return nil, fault.New(fault.Invalid, "you have no policy to practise with; deploy one, or pass an artifact")
	}
	return versions, nil
}

// follow waits for a run as long as a client will, and then returns its handle. Ticks is 0 if it is not known.
func (c *call) follow(run practice.Run, ticks int64) (any, error) {
	patience, cancel := context.WithTimeout(c.Stopping, c.practiceWait())
	defer cancel()
	running := stillRunning{Running: true, Handle: run.ID}
	c.touch()
	checked := time.Now()
	recheck := func() error {
		checked = time.Now()
		if err := c.refresh(); err != nil {
			return err
		}
		_, err := c.scoped(settings.Practice)
		return err
	}
	result, err := c.Practice.Await(c.ctx, run, patience.Done(), func(tick int64) error {
		if tick > running.Tick {
			running.Tick = tick
			c.progress(float64(tick), float64(ticks))
		}
		if time.Since(checked) < recheckEvery {
			return nil
		}
		c.touch()
		return recheck()
	})
	if err == nil {
		err = recheck()
	}
	if result == nil {
		return running, err
	}
	return result, err
}

func (c *call) practiceWait() time.Duration { return cmp.Or(c.PracticeWait, longestWait) }
