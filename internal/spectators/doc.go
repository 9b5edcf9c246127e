// Package spectators streams a match's views to those whom its studio lets watch.
//
// A replica has one channel for each view and delay that is being watched. The channel fetches each shot once,
// encodes it once, and hands the same bytes to every reader. A reader that falls behind is dropped.
//
// A live channel asks the match's holder. A late one never does: it reads only rows that are older than its delay
// by the database's clock, and learns of the end in the same way, so nothing that it does can give the result away.
package spectators
