// Package results turns what a series recorded into standings, verdicts and files. It knows no SQL and plays nothing.
//
// The facts are the only authority: every figure is computed from the trials, in the order of the schedule, and
// rounded before it is judged or written. So the same facts give the same bytes, and Read trusts no figure in a file.
//
// Only a final trial has winners. A truncated one counts for its reports alone; a failed or unplayed one counts for
// nobody, and fails the run. What was not measured is absent, never zero.
package results
