// Package bench runs series: frozen schedules of matches between bots, policies and models.
//
// # Authority
//
// Rows hold all of a series' state, and every result is computed from them in the schedule's order. Batch
// workers play the trials that have no live model, as River jobs called lanes. Whichever api takes a series'
// watch looks after the rest once a second: lanes that were lost, models' clocks, and live trials, which are
// stored matches. Models run elsewhere, and reach only their own task.
//
// # Failure
//
// Each take of a trial is fenced by its number, so a trial has one result, whoever dies. A failure of the service,
// the simulator or a provider is put on record and the same trial is played again, three times at most.
// What a model or a policy does is its result: its side forfeits, and a bot plays the match out for the others.
package bench
