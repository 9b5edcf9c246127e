package child

import (
	"os"
	"strconv"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func init() {
	// The watch sees only the Go runtime's memory, so this meets the kernel's limit alone.
	Register("map", func(input []byte) ([]byte, error) {
		size, _ := strconv.Atoi(string(input))
		_, err := syscall.Mmap(-1, 0, size<<20, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
		return nil, err
	})
	Register("open", func(input []byte) ([]byte, error) {
		if len(input) > 0 {
			_ = OpenNothing()
		}
		return os.ReadFile("doc.go")
	})
	Register("gulp", func([]byte) ([]byte, error) { return make([]byte, 2<<30)[:1], nil })
	Register("niceness", func([]byte) ([]byte, error) {
		priority, err := syscall.Getpriority(syscall.PRIO_PROCESS, 0)
		return []byte{byte(20 - priority)}, err
	})
}

func TestTheKernelRefusesOneHugeAllocation(t *testing.T) {
	_, err := Run(t.Context(), "map", []byte("100"))
	require.NoError(t, err)
	_, err = Run(t.Context(), "map", []byte("800"))
	assert.Equal(t, &TaskError{syscall.ENOMEM.Error()}, err)
	_, err = Run(t.Context(), "gulp", nil)
	assert.ErrorIs(t, err, ErrMemory)
}

func TestATaskCanGiveUpTheDisk(t *testing.T) {
	_, err := Run(t.Context(), "open", nil)
	require.NoError(t, err)
	_, err = Run(t.Context(), "open", []byte("nothing"))
	assert.ErrorContains(t, err, syscall.EMFILE.Error())
}

func TestAChildRunsAtLowPriority(t *testing.T) {
	output, err := Run(t.Context(), "niceness", nil)
	require.NoError(t, err)
	assert.GreaterOrEqual(t, int(output[0]), niceness)
}
