package surface

import (
	"strconv"
	"strings"
)

// names hands out identifiers that are distinct in one scope. Wire names such as "a_b" and "aB"
// meet in one identifier, so the later one gets a number. The value is the last number tried.
type names map[string]int

func reserve(taken ...string) names {
	ns := names{}
	for _, name := range taken {
		ns[name] = 1
	}
	return ns
}

func (ns names) claim(want string) string {
	name := want
	for ns[name] > 0 {
		ns[want]++
		name = want + strconv.Itoa(ns[want])
	}
	ns[name] = 1
	return name
}

var initialisms = map[string]string{
	"Ai": "AI", "Api": "API", "Dx": "DX", "Dy": "DY", "Dz": "DZ", "Hp": "HP", "Id": "ID", "Ids": "IDs",
	"Json": "JSON", "Ttl": "TTL", "Ui": "UI", "Url": "URL", "Xp": "XP",
}

// exported turns a wire name, which is ASCII, into an exported Go identifier.
func exported(wire string) string {
	var id string
	for _, word := range words(wire) {
		word = strings.ToUpper(word[:1]) + word[1:]
		if upper, ok := initialisms[word]; ok {
			word = upper
		}
		id += word
	}
	if id == "" || !isUpper(id[0]) {
		return "X" + id
	}
	return id
}

// words splits a name at its punctuation and where camel case starts a word.
func words(wire string) []string {
	var spaced []byte
	for i, c := range []byte(wire) {
		switch {
		case strings.IndexByte("_.<>", c) >= 0:
			c = ' '
		case i > 0 && isUpper(c) && !isUpper(wire[i-1]):
			spaced = append(spaced, ' ')
		}
		spaced = append(spaced, c)
	}
	return strings.Fields(string(spaced))
}

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
