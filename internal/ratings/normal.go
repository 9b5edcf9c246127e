package ratings

import "math"

// truncated returns the mean of a standard normal that is known to lie between from and to, and the variance that
// it loses by that. It works in ratios to the density, since far out in a tail the probabilities themselves are zero.
func truncated(from, to float64) (mean, lost float64) {
	if from+to < 0 {
		mean, lost = truncated(-to, -from)
		return -mean, lost
	}
	mass, first, second := mills(from), 1.0, from
	if ratio := math.Exp((from - to) * (from + to) / 2); ratio > 0 {
		mass, first, second = mass-ratio*mills(to), 1-ratio, from-ratio*to
	}
	mean = first / mass
	return mean, min(max(mean*mean-second/mass, 0), 1)
}

// mills is the standard normal's tail beyond x, over its density at x.
func mills(x float64) float64 {
	if x < 10 {
		return math.Sqrt(math.Pi/2) * math.Erfc(x/math.Sqrt2) * math.Exp(x*x/2)
	}
	fraction := x // Laplace's continued fraction, exact to a float64 out here
	for n := 16.0; n > 0; n-- {
		fraction = x + n/fraction
	}
	return 1 / fraction
}

// z95 leaves 2.5% of a standard normal in each tail.
const z95 = 1.959963984540054

// Wilson is the 95% score interval of a rate of wins in n trials. With no trials it is 0 to 1.
func Wilson(wins, n float64) (low, high float64) {
	if n <= 0 {
		return 0, 1
	}
	bound := func(wins float64) float64 {
		if wins <= 0 {
			return 0
		}
		return (wins + z95*z95/2 - z95*math.Sqrt(wins*(n-wins)/n+z95*z95/4)) / (n + z95*z95)
	}
	return bound(wins), 1 - bound(n-wins)
}
