package store

import (
	"crypto/rand"
	"encoding/base32"
	"encoding/binary"
	"time"
)

// The alphabet is in sort order, so ids sort as their bytes do.
var idEncoding = base32.NewEncoding("0123456789abcdefghijklmnopqrstuv").WithPadding(base32.NoPadding)

// NewID returns the prefix, an underscore and 26 lower-case letters and digits. Ids sort by
// the microsecond in which they were made, and hold 72 random bits.
func NewID(prefix string) string {
	var id [16]byte
	binary.BigEndian.PutUint64(id[:], uint64(time.Now().UnixMicro())<<8)
	rand.Read(id[7:])
	return prefix + "_" + idEncoding.EncodeToString(id[:])
}
