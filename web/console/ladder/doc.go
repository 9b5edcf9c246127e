// Package ladder is the console's "Ladder and log": ladders, records, the signed log and its keys.
//
// It holds no authority. Packages ladders and matchlog decide everything, and the frame lets only admins amend a
// verdict or rotate the key. A verification is a stream that lasts only while its page is open.
package ladder
