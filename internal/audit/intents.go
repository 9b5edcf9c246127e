package audit

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/manifest"
)

const (
	// noTurn is a decision that is never open. An intent that answers it is checked, and is not applied.
	noTurn = 1<<53 - 1

	// A large manifest has a seeded sample of its variants tried.
	maxProbes, maxProbeCalls = 1500, 100
)

// probe is one intent to send.
type probe struct {
	variant
	kind string
	text jsontext.Value
}

// probes are the variants of the schema of intents, as the validator sorts them.
type probes struct {
	valid, invalid []probe
	// smallest has one valid intent of each kind that has any.
	smallest []probe
	untried  int
}

func (a *audit) actLimit() int { return min(64, a.manifest.Control.Intents.Burst) }

func (a *audit) intentProbes() *probes {
	if a.probes != nil {
		return a.probes
	}
	s, seen := a.schemas["intent"], map[string]bool{}
	all := variants(s.shape, nil, "intent", a.mark)
	a.probes = &probes{}
	sort := func(v variant) (p probe, valid bool) {
		value := v.make()
		members, _ := value.(object)
		kind, _ := members["kind"].(string)
		p = probe{v, kind, encode(value)}
		return p, len(p.text) <= maxValueBytes && violation(s.Schema, p.text) == ""
	}
	for _, v := range all {
		// The smallest of a kind's is the variant at the top of its branch.
		if v.what == atSmallest && strings.Count(v.path, ")") == 1 && strings.HasSuffix(v.path, ")") && len(a.probes.smallest) < maxProbes {
			if p, valid := sort(v); valid && a.manifest.Intent(p.kind) != nil {
				a.probes.smallest = append(a.probes.smallest, p)
			}
		}
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	for _, v := range all {
		if v.make == nil || len(seen) >= min(maxProbes, maxProbeCalls*a.actLimit()) {
			a.probes.untried++
			continue
		}
		switch p, valid := sort(v); {
		case len(p.text) > maxValueBytes:
			a.probes.untried++
		case seen[digest([]byte(p.text))]:
		case valid:
			a.probes.valid, seen[digest([]byte(p.text))] = append(a.probes.valid, p), true
		default:
			a.probes.invalid, seen[digest([]byte(p.text))] = append(a.probes.invalid, p), true
		}
	}
	return a.probes
}

// own reports whether a probe is for the game, and of a kind that the seat may send.
func (a *audit) own(p probe) bool {
	kind := a.manifest.Intent(p.kind)
	return kind != nil && !kind.IsSignal() && kind.Allows(a.role)
}

// mildest is the seat's intent to send for real. One with params is the least likely to be a resignation.
func (a *audit) mildest() (probe, error) {
	own := slices.DeleteFunc(slices.Clone(a.intentProbes().smallest), func(p probe) bool { return !a.own(p) })
	if len(own) == 0 {
		return probe{}, errors.New("the seat's role has no intent")
	}
	return own[max(0, slices.IndexFunc(own, func(p probe) bool { return len(a.manifest.Intent(p.kind).Params) > 0 }))], nil
}

// screen sends probes as answers to no turn, and expects each ack to be one that passes.
func (a *audit) screen(ctx context.Context, c *check, all []probe, passes func(ack) bool) error {
	for len(all) > 0 {
		var batch []jsontext.Value
		for size := 0; len(batch) < min(len(all), a.actLimit()) && size <= maxValueBytes; size += len(batch[len(batch)-1]) {
			batch = append(batch, all[len(batch)].text)
		}
		r, err := a.must(ctx, "game_act", object{"intents": batch, "decision": noTurn})
		if err != nil {
			return err
		} else if len(r.Acks) != len(batch) {
			c.expect(false, "%d intents got %d acks", len(batch), len(r.Acks))
			return nil
		}
		for i, k := range r.Acks {
			c.expect(passes(k), "%s got %s", all[i].variant, k)
		}
		all = all[len(batch):]
	}
	return nil
}

func (a *audit) answerNoTurn(ctx context.Context, c *check) error {
	if err := a.mayPlay(); err != nil {
		return err
	}
	p, err := a.mildest()
	if err == nil {
		err = a.screen(ctx, c, []probe{p}, func(k ack) bool { return k.Code == "stale_decision" })
	}
	a.plays = c.failed > 0
	return err
}

func (a *audit) noteUntried(c *check) {
	if n := a.intentProbes().untried; n > 0 {
		c.note = fmt.Sprintf("%d values were too many or too large to send", n)
	}
}

func (a *audit) intentsPastBounds(ctx context.Context, c *check) error {
	if a.unseated != nil {
		return a.unseated
	}
	a.noteUntried(c)
	return a.screen(ctx, c, a.intentProbes().invalid, func(k ack) bool { return k.Code == "invalid" })
}

func (a *audit) intentsAtBounds(ctx context.Context, c *check) error {
	if err := a.mayPlay(); err != nil {
		return err
	} else if a.plays {
		return errors.New("the server would play every one of them")
	}
	a.noteUntried(c)
	return a.screen(ctx, c, a.intentProbes().valid, func(k ack) bool { return k.Code != "invalid" })
}

func (a *audit) othersIntents(ctx context.Context, c *check) error {
	if a.unseated != nil {
		return a.unseated
	}
	if !slices.ContainsFunc(a.manifest.Intents, func(in manifest.Intent) bool { return !in.Allows(a.role) }) {
		return errors.New("the seat's role may send every kind of intent")
	}
	others := slices.DeleteFunc(slices.Clone(a.intentProbes().smallest), func(p probe) bool { return a.manifest.Intent(p.kind).Allows(a.role) })
	if most := maxProbeCalls * a.actLimit(); len(others) > most {
		others, c.note = others[:most], fmt.Sprintf("only the first %d kinds were sent", most)
	}
	return a.screen(ctx, c, others, func(k ack) bool { return k.Code == "forbidden_role" })
}
