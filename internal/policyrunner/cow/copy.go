package cow

import (
	"bytes"
	"slices"

	"github.com/tetratelabs/wazero/experimental"
)

const pageSize = 4096

// copyImage keeps only the pages that hold something, so that the others are never touched in a copy.
type copyImage struct {
	size  int
	pages map[int][]byte
}

func newCopyImage(contents []byte) *copyImage {
	im := &copyImage{size: len(contents), pages: map[int][]byte{}}
	var zero [pageSize]byte
	for at := 0; at < len(contents); at += pageSize {
		if page := contents[at:min(at+pageSize, len(contents))]; !bytes.Equal(page, zero[:]) {
			im.pages[at] = bytes.Clone(page)
		}
	}
	return im
}

func (im *copyImage) Memory(limit int) (experimental.LinearMemory, error) {
	m := &heapMemory{bytes: make([]byte, im.size), limit: limit}
	for at, page := range im.pages {
		copy(m.bytes[at:], page)
	}
	return m, nil
}

func (im *copyImage) Close() error { return nil }

type heapMemory struct {
	bytes []byte
	limit int
}

func (m *heapMemory) Reallocate(size uint64) []byte {
	if size > uint64(m.limit) {
		return nil
	}
	if more := int(size) - len(m.bytes); more > 0 {
		m.bytes = slices.Grow(m.bytes, more)[:size]
	}
	return m.bytes[:size]
}

func (m *heapMemory) Free() { m.bytes = nil }
