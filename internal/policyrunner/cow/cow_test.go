package cow

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestMemoriesStartAlikeAndGoTheirOwnWay(t *testing.T) {
	const size = 2 << 16
	for name, newImage := range map[string]func([]byte) Image{
		"native": NewImage,
		"copy":   func(contents []byte) Image { return newCopyImage(contents) },
	} {
		t.Run(name, func(t *testing.T) {
			contents := make([]byte, size)
			contents[5], contents[size-1] = 1, 2
			image := newImage(contents)
			first, err := image.Memory(2 * size)
			require.NoError(t, err)
			defer first.Free()
			require.Equal(t, contents, first.Reallocate(size))

			first.Reallocate(size)[5] = 9
			grown := first.Reallocate(2 * size)
			require.Equal(t, byte(9), grown[5])
			require.Equal(t, make([]byte, size), grown[size:])
			require.Nil(t, first.Reallocate(2*size+1))

			second, err := image.Memory(size)
			require.NoError(t, err)
			require.NoError(t, image.Close())
			require.Equal(t, contents, second.Reallocate(size))
			second.Free()
			second.Free()
		})
	}
}
