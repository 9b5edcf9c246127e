// Package bench is the console's section "Bench": it starts, follows and aborts series, and shows their results and
// those that were uploaded.
//
// Package bench of the service holds authority over series. Every figure and chart here is drawn by package results
// from the trials, so nothing that was uploaded is ever served as it came. A refused spec or upload changes nothing,
// and the spec's text stays in the editor.
package bench
