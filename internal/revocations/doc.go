// Package revocations lets an api keep what it has read from PostgreSQL, and still honour a change at once.
//
// # Authority
//
// PostgreSQL holds a log with one row for each change and each api. An api's [Follower] polls its rows every
// 250 ms, forgets what they name, and deletes them. [Publish] returns when every row is deleted or its api has
// lapsed. Wake-ups only make both sides look sooner.
//
// # Failure
//
// An api trusts nothing once its last successful poll is 2 s old, counted on its own clock from before the poll
// was sent, and after such a gap it forgets everything. So an api that is dead or cut off delays a change by
// about 2 s, and cannot outlast it.
//
// Nothing is trusted for more than 5 s after it was read. That bounds a change whose process crashed before it
// could be published, and Publish waits that long if it cannot write to the log.
package revocations
