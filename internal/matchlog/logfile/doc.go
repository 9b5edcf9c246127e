// Package logfile writes a match log as a file, and verifies one with no service.
//
// A file is JSON Lines: a header with the keys and the checkpoint, then every row in order. Nothing in it holds
// authority. Whoever forges a file can put their own keys in it, and whoever has the real key can sign another history,
// so a verifier brings a [Trust] from elsewhere, and its [Report] says what was taken on the file's word.
//
// Verifying holds one line and one edge of the Merkle tree, and stops at the first [Failure].
package logfile
