package lint

import (
	"fmt"
	"math"
	"strconv"

	"github.com/seatline/seatline/internal/manifest"
)

// The service's limits, in bytes of JSON.
const (
	pageBytes      = 19_000
	eventBytes     = 20_000
	reportBytes    = 20_000
	matchDataBytes = 128 << 10
	requestBytes   = 1 << 20
	uplinkBytes    = 4 << 20
)

// manyItems is a bound that was chosen so as not to choose one.
const manyItems = 1000

// worstCase bounds the bytes of the compact JSON of a value. It stops at the largest float.
func worstCase(n *manifest.Node) float64 {
	const quotes, longestFloat = len(`""`), len("-0.0000012345678901234567")
	size := 0.0
	switch n.Type {
	case manifest.Bool:
		size = float64(len("false"))
	case manifest.Int:
		size = float64(max(len(strconv.FormatInt(int64(n.Min), 10)), len(strconv.FormatInt(int64(n.Max), 10))))
	case manifest.Num:
		size = float64(longestFloat)
	case manifest.ID:
		size = float64(quotes + len(n.Prefix) + len("_123456789"))
	case manifest.Enum:
		for _, v := range n.Values {
			size = max(size, float64(quotes+len(v)))
		}
	case manifest.Str:
		characters, width := n.Longest()
		size = float64(quotes + characters*width)
	case manifest.List, manifest.Ints:
		size = enclosed(float64(n.MaxItems) * (worstCase(n.Items()) + 1))
	case manifest.Obj:
		size = enclosed(members(n.Fields))
	case manifest.Union:
		for _, v := range n.Variants {
			size = max(size, enclosed(float64(len(`"":"",`)+len(n.Tag)+len(v.Name))+members(v.Fields)))
		}
	}
	return min(size, math.MaxFloat64)
}

// enclosed adds brackets to items that each have a comma, which the last one gives up.
func enclosed(items float64) float64 { return max(items+1, 2) }

func members(fields []manifest.Field) (size float64) {
	for _, f := range fields {
		size += float64(len(`"":,`)+len(f.Name)) + worstCase(f.Node)
	}
	return size
}

func (l *linter) bounds() {
	walk(roots(l.m), func(p place) {
		switch {
		case p.Type == manifest.Str:
			if characters, _ := p.Longest(); characters > pageBytes {
				l.warn("text-large", p.path, "lower maxLength, and send only the part that a seat needs",
					"it can hold %d characters, more than the %s of one page", characters, Bytes(pageBytes))
			}
		case p.Type != manifest.List && p.Type != manifest.Ints:
		case p.MaxItems == 0:
			l.warn("list-empty", p.path, "raise the bound, or remove the list", "its bound is 0, so any item fails the schema")
		case p.MaxItems >= manyItems && worstCase(p.Node) > pageBytes:
			l.warn("list-large", p.path, "lower the bound to what a seat needs, such as the nearest few, and summarise the rest",
				"its %d items can take %s, more than the %s of one page", p.MaxItems, Bytes(worstCase(p.Node)), Bytes(pageBytes))
		}
	})
	fits := func(path string, n *manifest.Node, limit float64, otherwise string) {
		if n != nil && worstCase(n) > limit {
			l.warn("size-limit", path, "lower the bounds of its lists and strings",
				"it can take %s, and one over %s %s", Bytes(worstCase(n)), Bytes(limit), otherwise)
		}
	}
	fits("observation", observed(l.m), uplinkBytes, "cannot be sent on the link")
	fits("event", l.m.Event, eventBytes, "never reaches an agent")
	fits("report", l.m.Report, reportBytes, "never reaches an agent")
	fits("matchData", l.m.MatchData, matchDataBytes, "is withheld")
	declared(l.m, func(path string, in manifest.Intent) {
		fits(path, &manifest.Node{Type: manifest.Obj, Fields: in.Params}, requestBytes, "cannot be sent")
	})
}

// Bytes writes a size for a person.
func Bytes(n float64) string {
	switch {
	case n >= 1e12:
		return "over a terabyte"
	case n >= 1<<30:
		return fmt.Sprintf("%.1f GiB", n/(1<<30))
	case n >= 1<<20:
		return fmt.Sprintf("%.1f MiB", n/(1<<20))
	case n >= 1000:
		whole := int(math.Round(n))
		return fmt.Sprintf("%d,%03d bytes", whole/1000, whole%1000)
	}
	return fmt.Sprintf("%.0f bytes", n)
}
