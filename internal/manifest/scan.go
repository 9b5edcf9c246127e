package manifest

import (
	"bytes"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// scanner reads JSON tokens in place. The guard knows what must come next, so it needs none of the
// state that a general token reader keeps; BenchmarkGuard compares the two.
type scanner struct {
	src      []byte
	pos      int
	unquoted []byte // the last string that had escapes
}

// peek skips white space and returns the next byte, or 0 at the end.
func (s *scanner) peek() byte {
	for ; s.pos < len(s.src); s.pos++ {
		if c := s.src[s.pos]; c > ' ' || c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

func (s *scanner) take(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.pos++
	return true
}

func (s *scanner) literal(text string) bool {
	s.peek()
	if rest := s.src[s.pos:]; len(rest) < len(text) || string(rest[:len(text)]) != text {
		return false
	}
	s.pos += len(text)
	return true
}

// plain marks the bytes that stand for themselves in a string.
var plain = func() (table [256]bool) {
	for c := ' '; c < utf8.RuneSelf; c++ {
		table[c] = c != '"' && c != '\\'
	}
	return table
}()

// text reads a string. The result is good until the next call.
func (s *scanner) text() ([]byte, bool) {
	if s.peek() != '"' {
		return nil, false
	}
	src, start := s.src, s.pos
	ascii, escaped := true, false
	for i := start + 1; i < len(src); i++ {
		switch c := src[i]; {
		case plain[c]:
		case c == '"':
			s.pos = i + 1
			if !escaped {
				return src[start+1 : i], ascii || utf8.Valid(src[start+1:i])
			}
			var err error
			s.unquoted, err = jsontext.AppendUnquote(s.unquoted[:0], src[start:s.pos])
			return s.unquoted, err == nil
		case c == '\\':
			escaped = true
			i++
		case c < ' ':
			return nil, false
		default:
			ascii = false
		}
	}
	return nil, false
}

// skip moves to the comma or bracket after a value. It checks nothing: the guard comes back to do that.
func (s *scanner) skip() {
	for depth := 0; s.pos < len(s.src); s.pos++ {
		switch s.src[s.pos] {
		case '"':
			s.skipString()
		case '{', '[':
			depth++
		case '}', ']':
			if depth == 0 {
				return
			}
			depth--
		case ',':
			if depth == 0 {
				return
			}
		}
	}
}

// skipString moves from an opening quote to the closing one, or to the last byte.
func (s *scanner) skipString() {
	for {
		n := bytes.IndexByte(s.src[s.pos+1:], '"')
		if n < 0 {
			s.pos = len(s.src) - 1
			return
		}
		s.pos += n + 1
		slashes := 0
		for s.src[s.pos-1-slashes] == '\\' {
			slashes++
		}
		if slashes%2 == 0 {
			return
		}
	}
}
