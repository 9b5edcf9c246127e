package cow

import (
	"bytes"
	"crypto/subtle"
	"encoding/binary"
	"errors"
	"hash/crc32"

	"github.com/tetratelabs/wazero/api"
)

const wasmPageSize = 1 << 16

// A diff is the new size in WebAssembly pages and a checksum of the base, then a record for each small page that
// changed: its number, and the XOR of the two, which is mostly zeros and so compresses well.
const (
	diffHeader = 8
	diffRecord = 4 + pageSize
)

func contents(m api.Memory) []byte {
	all, _ := m.Read(0, m.Size())
	return all
}

// Diff returns what Patch needs to turn a memory like base into one like now, which must be no smaller.
func Diff(base, now api.Memory) []byte {
	before, after := contents(base), contents(now)
	diff := binary.LittleEndian.AppendUint32(nil, uint32(len(after)/wasmPageSize))
	diff = binary.LittleEndian.AppendUint32(diff, crc32.ChecksumIEEE(before))
	var zero, change [pageSize]byte
	for at := 0; at < len(after); at += pageSize {
		old, page := zero[:], after[at:at+pageSize]
		if at < len(before) {
			old = before[at : at+pageSize]
		}
		if !bytes.Equal(old, page) {
			subtle.XORBytes(change[:], old, page)
			diff = append(binary.LittleEndian.AppendUint32(diff, uint32(at/pageSize)), change[:]...)
		}
	}
	return diff
}

// MaxDiff is the size of the largest diff of a memory with that many bytes.
func MaxDiff(size int) int { return diffHeader + (size/pageSize+1)*diffRecord }

// Patch applies a diff, which it does not trust. After an error the memory may be half written.
func Patch(m api.Memory, diff []byte) error {
	if len(diff) < diffHeader || (len(diff)-diffHeader)%diffRecord != 0 {
		return errors.New("its pages are cut short")
	}
	if binary.LittleEndian.Uint32(diff[4:]) != crc32.ChecksumIEEE(contents(m)) {
		return errors.New("the program no longer starts as it did")
	}
	want, have := binary.LittleEndian.Uint32(diff), m.Size()/wasmPageSize
	if want < have || want >= 1<<16 {
		return errors.New("its size is impossible")
	}
	if _, ok := m.Grow(want - have); !ok {
		return errors.New("it is larger than the memory may be")
	}
	all := contents(m)
	for rest := diff[diffHeader:]; len(rest) > 0; rest = rest[diffRecord:] {
		number := binary.LittleEndian.Uint32(rest)
		if number >= uint32(len(all)/pageSize) {
			return errors.New("a page lies outside the memory")
		}
		page := all[int(number)*pageSize:][:pageSize]
		subtle.XORBytes(page, page, rest[4:diffRecord])
	}
	return nil
}
