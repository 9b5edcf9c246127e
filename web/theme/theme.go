// Package theme turns a studio's colours into CSS in which all text can be read. It writes only numbers
// that it has parsed, so nothing that a studio stored reaches a style sheet as text.
package theme

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"math"
	"strings"
)

type colour [3]byte

var (
	black, white  = colour{}, colour{255, 255, 255}
	defaultAccent = colour{0x4f, 0x46, 0xe5}
	// The backgrounds of the style sheet on which each mode's text is hardest to read.
	lightGround, darkGround = colour{0xe9, 0xea, 0xee}, colour{0x2b, 0x2d, 0x36}
)

// readable is the contrast that WCAG asks of text.
const readable = 4.5

// CSS sets --accent, --on-accent for text on it, and --accent-ink for text and lines in that colour.
func CSS(accent, darkAccent string) string {
	return ":root{" + variables(parse(accent), lightGround, black) + "}" +
		"@media (prefers-color-scheme:dark){:root{" + variables(parse(cmp.Or(darkAccent, accent)), darkGround, white) + "}}"
}

func variables(accent, ground, towards colour) string {
	on := white
	if contrast(accent, white) < readable {
		on = black
	}
	ink := accent
	for share := 0.0; contrast(ink, ground) < readable; share += 1.0 / 32 {
		ink = mix(accent, towards, share)
	}
	return fmt.Sprintf("--accent:#%x;--on-accent:#%x;--accent-ink:#%x", accent, on, ink)
}

func parse(text string) colour {
	if c, err := hex.DecodeString(strings.TrimPrefix(text, "#")); err == nil && len(c) == len(colour{}) {
		return colour(c)
	}
	return defaultAccent
}

func mix(from, to colour, share float64) (c colour) {
	for i := range c {
		c[i] = byte(math.Round(float64(from[i])*(1-share) + float64(to[i])*share))
	}
	return c
}

func contrast(a, b colour) float64 {
	x, y := luminance(a)+0.05, luminance(b)+0.05
	return max(x, y) / min(x, y)
}

func luminance(c colour) (sum float64) {
	for i, weight := range [...]float64{0.2126, 0.7152, 0.0722} {
		if v := float64(c[i]) / 255; v <= 0.04045 {
			sum += weight * v / 12.92
		} else {
			sum += weight * math.Pow((v+0.055)/1.055, 2.4)
		}
	}
	return sum
}
