package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/seatline/seatline/internal/policyrunner"
)

// policyFigures is what policy-baseline.mjs prints, and what we measure in the same way.
type policyFigures struct {
	TicksPerCPUSecond float64 `json:"ticksPerCpuSecond"`
	MemoryKB          float64 `json:"rssKbPerInstance"`
	StartCPUMs        float64 `json:"startCpuMsPerInstance"`
	Hash              string  `json:"hash"`
	fuelPerTick       float64
}

type policyRound struct{ ours, baseline policyFigures }

func (r policyRound) ratio() float64 { return r.ours.TicksPerCPUSecond / r.baseline.TicksPerCPUSecond }

// fuelPerMs is the fuel that one side's millisecond of this workload is worth.
func (r policyRound) fuelPerMs(side policyFigures) float64 {
	return r.ours.fuelPerTick * side.TicksPerCPUSecond / 1e3
}

// sides runs a policy in our sandbox and in the baseline's.
type sides struct {
	engine    *policyrunner.Engine
	baselines baselines
	rounds    int
}

func openSides(ctx context.Context, dir baselines, rounds int) (*sides, error) {
	if err := dir.install(ctx); err != nil {
		return nil, err
	}
	engine, err := policyrunner.Open(ctx, policyrunner.Config{})
	return &sides{engine, dir, rounds}, err
}

// compare runs the two in turn, because a machine's speed drifts, and returns the round with the median ratio.
func (s *sides) compare(ctx context.Context, w *workload, instances int) (_ policyRound, err error) {
	if s.rounds < 1 || instances < 1 {
		return policyRound{}, errors.New("there must be at least one round and one instance")
	}
	rounds := make([]policyRound, s.rounds)
	for i := range rounds {
		r := &rounds[i]
		var ticks int
		if r.ours, ticks, err = w.measure(s.engine, instances); err != nil {
			return *r, err
		}
		if err := s.baselines.node(ctx, &r.baseline, "policy-baseline.mjs",
			w.policyFile, w.observationsFile, strconv.Itoa(instances), strconv.Itoa(ticks)); err != nil {
			return *r, err
		}
		if r.ours.Hash != r.baseline.Hash {
			return *r, fmt.Errorf("the replies differ: our hash is %s and the baseline's %s", r.ours.Hash, r.baseline.Hash)
		}
	}
	slices.SortFunc(rounds, func(a, b policyRound) int { return cmp.Compare(a.ratio(), b.ratio()) })
	return rounds[(len(rounds)-1)/2], nil
}
