// Package series is a benchmark as data: the spec that a studio writes, the frozen form that runs, its
// schedule, and the facts from which all results are computed. It knows no SQL and plays nothing.
package series
