package cow

import (
	"fmt"
	"os"
	"unsafe"

	"github.com/tetratelabs/wazero/experimental"
	"golang.org/x/sys/unix"
)

// NewImage makes an image of contents, which it does not keep. Their size is a whole number of WebAssembly pages.
// Where memfd_create is not allowed, memories are copies.
func NewImage(contents []byte) Image {
	sparse := newCopyImage(contents)
	if mapped, err := newMappedImage(sparse); err == nil {
		return mapped
	}
	return sparse
}

type mappedImage struct {
	file *os.File
	size int
}

func newMappedImage(from *copyImage) (*mappedImage, error) {
	fd, err := unix.MemfdCreate("seatline-image", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), "seatline-image")
	err = file.Truncate(int64(from.size))
	for at, page := range from.pages {
		if err == nil {
			_, err = file.WriteAt(page, int64(at))
		}
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return &mappedImage{file, from.size}, nil
}

// Memory reserves the whole limit at once, so that growing never moves or copies anything.
func (im *mappedImage) Memory(limit int) (experimental.LinearMemory, error) {
	const readWrite = unix.PROT_READ | unix.PROT_WRITE
	region, err := unix.Mmap(-1, 0, limit, readWrite, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_NORESERVE)
	if err != nil {
		return nil, fmt.Errorf("reserving %d bytes: %w", limit, err)
	}
	m := &mappedMemory{region}
	// With huge pages the first byte written would cost 2 MiB. A kernel without them refuses the advice.
	_ = unix.Madvise(region, unix.MADV_NOHUGEPAGE)
	start := unsafe.Pointer(&region[0])
	if _, err := unix.MmapPtr(int(im.file.Fd()), 0, start, uintptr(im.size), readWrite, unix.MAP_PRIVATE|unix.MAP_FIXED); err != nil {
		m.Free()
		return nil, fmt.Errorf("mapping the image: %w", err)
	}
	return m, nil
}

func (im *mappedImage) Close() error { return im.file.Close() }

type mappedMemory struct{ region []byte }

func (m *mappedMemory) Reallocate(size uint64) []byte {
	if size > uint64(len(m.region)) {
		return nil
	}
	return m.region[:size]
}

func (m *mappedMemory) Free() {
	if m.region != nil {
		_ = unix.Munmap(m.region) // fails only for a region that is not mapped
		m.region = nil
	}
}
