package manifest

import "encoding/binary"

// spelling is a field's key as compact JSON has it, "name":, ready to be compared a word at a time.
type spelling struct {
	head, mask uint64 // the first eight bytes, and which of them count
	tail       string
	length     int
}

func spell(name string) spelling {
	text := `"` + name + `":`
	var head [8]byte
	n := copy(head[:], text)
	return spelling{binary.LittleEndian.Uint64(head[:]), ^uint64(0) >> (64 - 8*n), text[n:], len(text)}
}

// key consumes a key if it comes next in just that spelling, as it nearly always does, or else nothing.
func (s *scanner) key(k *spelling, afterComma bool) bool {
	rest := s.src[s.pos:]
	if afterComma {
		if len(rest) == 0 || rest[0] != ',' {
			return false
		}
		rest = rest[1:]
	}
	if len(rest) < 8 || binary.LittleEndian.Uint64(rest)&k.mask != k.head ||
		k.length > 8 && (len(rest) < k.length || string(rest[8:k.length]) != k.tail) {
		return false
	}
	s.pos = len(s.src) - len(rest) + k.length
	return true
}
