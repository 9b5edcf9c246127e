package manifest

import (
	"bytes"
	"strconv"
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

// key consumes `"name":` if it comes next in just that spelling, as it nearly always does.
func (s *scanner) key(name string) bool {
	s.peek()
	rest, n := s.src[s.pos:], len(name)
	if len(rest) < n+3 || rest[0] != '"' || rest[n+1] != '"' || rest[n+2] != ':' {
		return false
	}
	for i, c := range rest[1 : n+1] { // names are too short to repay a call to memequal
		if name[i] != c {
			return false
		}
	}
	s.pos += n + 3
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

// number reads a number as the nearest float64: infinite if it is too large, and never -0.
func (s *scanner) number() (float64, bool) {
	negative := s.peek() == '-'
	src, start := s.src, s.pos
	first := start
	if negative {
		first++
	}
	i, whole := first, int64(0)
	for ; i < len(src) && isDigit(src[i]); i++ {
		whole = whole*10 + int64(src[i]-'0')
	}
	if i == first || src[first] == '0' && i > first+1 {
		return 0, false
	}
	s.pos = i
	const exactDigits = 15
	if i-first > exactDigits || i < len(src) && (src[i] == '.' || src[i]|0x20 == 'e') {
		return s.float(start)
	}
	if negative {
		whole = -whole
	}
	return float64(whole), true
}

// float finishes a number whose whole part has been read.
func (s *scanner) float(start int) (float64, bool) {
	if s.oneOf('.', '.') && !s.digits() {
		return 0, false
	}
	if s.oneOf('e', 'E') {
		s.oneOf('+', '-')
		if !s.digits() {
			return 0, false
		}
	}
	f, _ := strconv.ParseFloat(string(s.src[start:s.pos]), 64) // the only error left is overflow, which gives ±Inf
	if f == 0 {
		return 0, true
	}
	return f, true
}

func (s *scanner) oneOf(a, b byte) bool {
	if s.pos == len(s.src) || s.src[s.pos] != a && s.src[s.pos] != b {
		return false
	}
	s.pos++
	return true
}

func (s *scanner) digits() bool {
	start := s.pos
	for s.pos < len(s.src) && isDigit(s.src[s.pos]) {
		s.pos++
	}
	return s.pos > start
}

func isDigit(c byte) bool { return c-'0' <= 9 }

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
