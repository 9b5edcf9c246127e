// Package ratings is the arithmetic of Elo, Weng-Lin and TrueSkill, and of a win rate's interval.
//
// It holds no state and decides nothing about which matches count: ladders and series do that, and feed it
// matches in their own fixed order. It cannot fail. A match that a system does not fit, or that has no weight,
// leaves every rating as it was.
package ratings
