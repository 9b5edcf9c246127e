package results

import (
	"math"
	"slices"
	"strconv"
)

// Estimate is a figure with its 95% interval. Low and High are absent if there is too little to go on.
type Estimate struct {
	Value float64  `json:"value"`
	Low   *float64 `json:"low,omitzero"`
	High  *float64 `json:"high,omitzero"`
}

// Distribution sums up some samples. SD is the sample's standard deviation, which takes two.
type Distribution struct {
	Samples int      `json:"samples"`
	Mean    float64  `json:"mean"`
	SD      *float64 `json:"sd,omitzero"`
	Min     float64  `json:"min"`
	Median  float64  `json:"median"`
	Max     float64  `json:"max"`
}

// round keeps six decimals, or six digits of a fraction. Processors differ only in the bits that it drops.
func round(x float64) float64 {
	format, digits := byte('f'), 6
	if math.Abs(x) < 1 {
		format = 'g'
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, format, digits, 64), 64)
	return rounded + 0 // never minus zero
}

func sum(samples []float64) (total float64) {
	for _, x := range samples {
		total += x
	}
	return total
}

// quantile interpolates between sorted samples.
func quantile(sorted []float64, q float64) float64 {
	whole, part := math.Modf(q * float64(len(sorted)-1))
	below, above := sorted[int(whole)], sorted[min(int(whole)+1, len(sorted)-1)]
	return below + part*(above-below)
}

// describe needs at least one sample.
func describe(samples []float64) Distribution {
	sorted, n := slices.Sorted(slices.Values(samples)), float64(len(samples))
	mean := sum(samples) / n
	d := Distribution{
		Samples: len(samples), Mean: round(mean), Min: round(sorted[0]), Median: round(quantile(sorted, 0.5)), Max: round(sorted[len(sorted)-1]),
	}
	if n > 1 {
		var squares float64
		for _, x := range samples {
			squares += (x - mean) * (x - mean)
		}
		d.SD = new(round(math.Sqrt(squares / (n - 1))))
	}
	return d
}

// binomial is the exact two-sided p-value of k successes in n: the chance of any count that is no likelier than k.
func binomial(k, n int, chance float64) float64 {
	logFactorial := func(i int) float64 {
		x, _ := math.Lgamma(float64(i + 1))
		return x
	}
	logChance := func(i int) float64 {
		return logFactorial(n) - logFactorial(i) - logFactorial(n-i) + float64(i)*math.Log(chance) + float64(n-i)*math.Log1p(-chance)
	}
	// The slack keeps k's mirror image, which is as likely but for rounding.
	limit, p := logChance(k)+1e-7, 0.0
	for i := range n + 1 {
		if x := logChance(i); x <= limit {
			p += math.Exp(x)
		}
	}
	return min(p, 1)
}
