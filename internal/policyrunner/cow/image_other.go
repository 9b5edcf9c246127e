//go:build !linux

package cow

// NewImage makes an image of contents, which it does not keep.
func NewImage(contents []byte) Image { return newCopyImage(contents) }
