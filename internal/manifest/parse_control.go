package manifest

import "slices"

var (
	modes    = []string{"intents", "sequence", "policy", "practice", "pool", "stream", "chat", "pausable", "signals"}
	runtimes = []string{"js", "wasm"}
)

func (r *reader) control(v *value, m *Manifest) Control {
	var c Control
	if v.is('{') && v.get("intents") == nil {
		r.problem(v.at("intents"), "this required mode is missing", `add "intents", such as {"perSecond":10,"burst":20}`)
	}
	hasPolicy := v.get("policy") != nil
	for _, mode := range r.entries(v) {
		r.mode(mode, &c, m.TickRate)
		switch {
		case (mode.name == "practice" || mode.name == "pool") && !hasPolicy:
			r.problem(mode, "this mode needs the policy mode", "declare control.policy, or remove this mode")
		case mode.name == "signals" && m.Signals == nil:
			r.problem(mode, "this mode needs kinds of signal to carry", `declare "signals" at the top level, or remove this mode`)
		}
	}
	if m.Signals != nil && v.is('{') && v.get("signals") == nil {
		r.problem(v.at("signals"), "the manifest has signals, and this mode sets their limits",
			`add "signals":{"perSecond":1,"burst":4,"maxOpen":4,"ttlTicks":600,"keepTicks":100}`)
	}
	return c
}

func (r *reader) mode(v *value, c *Control, tickRate int) {
	integer := func(name string, lo, hi float64) int { return r.integer(v.get(name), lo, hi) }
	rate := func(name string) float64 { return r.number(v.get(name), 0.01, 1000) }
	switch v.name {
	case "intents":
		r.record(v, "perSecond", "burst")
		c.Intents = IntentsMode{rate("perSecond"), integer("burst", 1, 10_000)}
	case "sequence":
		r.record(v, "maxSteps", "maxTicksAhead", "minSpacingTicks")
		c.Sequence = &SequenceMode{integer("maxSteps", 1, maxSafe), integer("maxTicksAhead", 0, maxSafe), integer("minSpacingTicks", 0, maxSafe)}
	case "policy":
		c.Policy = r.policy(v, tickRate)
	case "practice":
		r.record(v, "maxTicks", "concurrent")
		c.Practice = &PracticeMode{integer("maxTicks", 1, 10_000_000), integer("concurrent", 1, 64)}
	case "pool":
		r.record(v, "maxPublishedPerPrincipal")
		c.Pool = &PoolMode{integer("maxPublishedPerPrincipal", 0, maxSafe)}
	case "stream":
		r.record(v, "maxHz", "intentsPerTick")
		c.Stream = &StreamMode{rate("maxHz"), integer("intentsPerTick", 1, maxSafe)}
	case "chat":
		r.record(v, "maxTellChars", "maxSayChars", "ping?")
		c.Chat = &ChatMode{integer("maxTellChars", 0, 500), integer("maxSayChars", 0, 280), r.node(v.get("ping"), 1)}
	case "pausable":
		r.record(v, "maxPauseSeconds?")
		c.Pausable = &PausableMode{integer("maxPauseSeconds", 1, 604_800)}
	case "signals":
		r.record(v, "perSecond", "burst", "maxOpen", "ttlTicks", "keepTicks")
		c.Signals = &SignalsMode{
			rate("perSecond"), integer("burst", 1, 10_000),
			integer("maxOpen", 1, maxSafe), integer("ttlTicks", 1, maxSafe), integer("keepTicks", 0, maxSafe),
		}
	default:
		r.problem(v, quote(v.name)+" is not a known mode", r.suggest(v.name, modes, "remove it"))
	}
}

func (r *reader) policy(v *value, tickRate int) *PolicyMode {
	r.record(v, "runtimes", "hz", "msPerCall", "memoryBytes", "maxArtifactBytes", "maxIntentsPerCall", "maxLogLines", "maxLogLineBytes")
	r.some(v.get("runtimes"), '[', "runtime")
	p := &PolicyMode{
		Runtimes: r.distinct(v.get("runtimes"), func(item *value) {
			if !slices.Contains(runtimes, item.text) {
				r.problem(item, quote(item.text)+" is not a known runtime", r.suggest(item.text, runtimes, ""))
			}
		}),
		Hz:                r.number(v.get("hz"), 0.01, 1000),
		MsPerCall:         r.integer(v.get("msPerCall"), 1, 1000),
		MemoryBytes:       r.integer(v.get("memoryBytes"), 1<<20, 1<<30),
		MaxArtifactBytes:  r.integer(v.get("maxArtifactBytes"), 1, 700_000),
		MaxIntentsPerCall: r.integer(v.get("maxIntentsPerCall"), 1, 1000),
		MaxLogLines:       r.integer(v.get("maxLogLines"), 0, 1000),
		MaxLogLineBytes:   r.integer(v.get("maxLogLineBytes"), 1, 4096),
	}
	if rate := float64(tickRate); rate > 0 && p.Hz > rate {
		r.problem(v.get("hz"), v.get("hz").String()+" is above tickRate, and a policy thinks at most once a tick", "lower it to "+formatNumber(rate))
	}
	return p
}
