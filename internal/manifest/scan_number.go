package manifest

import "strconv"

// exactDigits is how many digits a float64 always holds exactly.
const exactDigits = 15

// natural reads the commonest sort of number, a few bare digits, or else nothing.
func (s *scanner) natural() (v int64, ok bool) {
	rest := s.src[s.pos:]
	for i, c := range rest {
		if !isDigit(c) {
			if ok = i > 0 && i <= exactDigits && (i == 1 || rest[0] != '0') && c != '.' && c|0x20 != 'e'; ok {
				s.pos += i
			}
			break
		}
		v = v*10 + int64(c-'0')
	}
	return v, ok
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
