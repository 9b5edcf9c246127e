// Package entry is the format of the match log: its rows, how they are hashed and signed, and its checkpoints.
// It is pure, so that whoever has a file can use it.
//
// A row's canonical JSON (RFC 8785) holds authority. Its digest, its signature and its leaf in the Merkle tree all
// derive from those bytes, so a reader that does not know a newer field can still check the row.
package entry
