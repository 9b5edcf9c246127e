package runner

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/seatline/seatline/internal/runner/model"
)

// leastOutput is the smallest reply that is worth a call's input.
const leastOutput = 256

// Limits bound a job. Zero is no limit.
type Limits struct {
	// Tokens counts input, cached or not, and output.
	Tokens  int64
	CostUSD float64
	Time    time.Duration
}

// Prices are US dollars for a million tokens.
type Prices struct{ Input, Output, CacheRead, CacheWrite float64 }

func amount(x float64) bool { return x >= 0 && !math.IsInf(x, 1) }

// Usage is what calls of a model have used. A figure is nil unless it is known for every call.
type Usage struct {
	ModelCalls     int64    `json:"modelCalls"`
	UnmeteredCalls int64    `json:"unmeteredCalls"`
	InputTokens    *int64   `json:"inputTokens"`
	OutputTokens   *int64   `json:"outputTokens"`
	CostUSD        *float64 `json:"costUsd"`
}

func (u Usage) plus(more Usage) Usage {
	return Usage{
		u.ModelCalls + more.ModelCalls, u.UnmeteredCalls + more.UnmeteredCalls,
		sum(u.InputTokens, more.InputTokens), sum(u.OutputTokens, more.OutputTokens), sum(u.CostUSD, more.CostUSD),
	}
}

func sum[N int64 | float64](a, b *N) *N {
	if a == nil || b == nil {
		return nil
	}
	return new(*a + *b)
}

func (u Usage) String() string {
	return fmt.Sprintf("%s tokens in, %s out, cost %s", show("%d", u.InputTokens), show("%d", u.OutputTokens), show("$%.4f", u.CostUSD))
}

func show[N any](format string, n *N) string {
	if n == nil {
		return "unknown"
	}
	return fmt.Sprintf(format, *n)
}

// meter keeps a job within its limits.
type meter struct {
	limits Limits
	prices *Prices
	total  Usage
	// charged is what counts against the limits. An unknown figure is in it as the most that it could be.
	charged Limits
}

func newMeter(job Job, r Runner) *meter {
	m := &meter{limits: job.Limits, prices: r.Prices, total: Usage{InputTokens: new(int64), OutputTokens: new(int64)}}
	if r.Prices != nil {
		m.total.CostUSD = new(float64)
	}
	if used := job.earlier; used != nil {
		m.charge(*used, used.ModelCalls*(r.Window-r.MaxOutput), used.ModelCalls*r.MaxOutput)
	}
	return m
}

// dearest prices tokens as if all the input went into the cache and none came from it.
func (m *meter) dearest(input, output int64) float64 {
	p := cmp.Or(m.prices, &Prices{})
	return (float64(input)*max(p.Input, p.CacheWrite, p.CacheRead) + float64(output)*p.Output) / 1e6
}

// allow returns how much output the limits leave to a call with this input, or the ending if it is too little.
func (m *meter) allow(input, output int64) (int64, error) {
	if m.limits.Tokens > 0 {
		if output = min(output, m.limits.Tokens-m.charged.Tokens-input); output < leastOutput {
			return 0, &stop{Budget, "the limit on tokens leaves too few for another call"}
		}
	}
	if m.limits.CostUSD > 0 {
		left := m.limits.CostUSD - m.charged.CostUSD - m.dearest(input, 0)
		if left < m.dearest(0, leastOutput) {
			return 0, &stop{Budget, "the limit on cost leaves too little for another call"}
		}
		if left < m.dearest(0, output) {
			output = int64(left / m.dearest(0, 1))
		}
	}
	return output, nil
}

// add counts one call, whose input was estimated and whose output was capped as given, and returns its usage.
func (m *meter) add(u model.Usage, input, output int64) Usage {
	spent := Usage{ModelCalls: 1, InputTokens: u.Input, OutputTokens: u.Output}
	if u.Input == nil || u.Output == nil {
		spent.UnmeteredCalls = 1
	} else if p := m.prices; p != nil {
		plain := max(0, *u.Input-u.CacheRead-u.CacheWrite)
		spent.CostUSD = new((float64(plain)*p.Input + float64(u.CacheRead)*p.CacheRead + float64(u.CacheWrite)*p.CacheWrite + float64(*u.Output)*p.Output) / 1e6)
	}
	m.charge(spent, input, output)
	return spent
}

func (m *meter) charge(spent Usage, mostInput, mostOutput int64) {
	input, output := *cmp.Or(spent.InputTokens, &mostInput), *cmp.Or(spent.OutputTokens, &mostOutput)
	m.charged.Tokens += input + output
	m.charged.CostUSD += *cmp.Or(spent.CostUSD, new(m.dearest(input, output)))
	m.total = m.total.plus(spent)
}
