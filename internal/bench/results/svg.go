package results

import (
	"fmt"
	"html"
	"strings"
)

// A chart's layout, in pixels.
const (
	chartWidth = 480
	plotLeft   = 130
	plotWidth  = 250
	plotTop    = 40
	rowHeight  = 28
)

// chartStyle is for a file. It has a background of its own, so that it can be read on any page.
const chartStyle = `.chart{--paper:#fff;--ink:#1f2328;--faint:#59636e;--rule:#d1d9e0;--win:#0969da;--draw:#9aa4af;--loss:#d4760a;--cut:#8250df;font:13px system-ui,sans-serif}
@media (prefers-color-scheme:dark){.chart{--paper:#161b22;--ink:#e6edf3;--faint:#9da7b3;--rule:#3d444d;--win:#58a6ff;--draw:#6e7681;--loss:#f0a04b;--cut:#bc8cff}}
.chart .paper{fill:var(--paper)}.chart text{fill:var(--ink)}.chart .title{font-weight:600}.chart .tick{fill:var(--faint);font-size:12px}
.chart line{stroke:var(--rule)}.chart .win,.chart circle{fill:var(--win)}.chart circle{stroke:var(--paper)}.chart .interval{fill:var(--win);opacity:.45}
.chart .draw{fill:var(--draw)}.chart .loss{fill:var(--loss)}.chart .truncated{fill:var(--cut)}
`

// Inline is the chart for a page that styles its classes. All text in it is escaped.
func (c Chart) Inline() string { return c.svg(false) }

func (c Chart) svg(alone bool) string {
	var out strings.Builder
	write := func(format string, args ...any) { fmt.Fprintf(&out, format+"\n", args...) }
	text := func(x float64, y int, class, anchor, words string, most int) {
		write(`<text x="%.1f" y="%d" class="%s" text-anchor="%s">%s</text>`, x, y, class, anchor, html.EscapeString(shorten(plain(words), most)))
	}
	low, span, tick := c.low, c.high-c.low, brief
	if span == 0 {
		low, span, tick = 0, 1, func(x float64) string { return fmt.Sprintf("%.0f%%", x*100) }
	}
	place := func(x float64) float64 { return plotLeft + plotWidth*(x-low)/span }
	bottom := plotTop + rowHeight*len(c.rows)
	height := bottom + 32 + 22*min(len(c.legend), 1)

	write(`<svg xmlns="http://www.w3.org/2000/svg" class="chart" role="img" aria-label="%s" width="%d" height="%d" viewBox="0 0 %[2]d %[3]d">`,
		html.EscapeString(plain(c.title)), chartWidth, height)
	if alone {
		write("<style>%s</style>", chartStyle)
		write(`<rect class="paper" fill="#fff" width="%d" height="%d" rx="8"/>`, chartWidth, height)
	}
	text(14, 24, "title", "start", c.title, 56)
	for _, part := range []float64{0, 0.25, 0.5, 0.75, 1} {
		x := low + part*span
		write(`<line x1="%.1f" x2="%.1f" y1="%d" y2="%d"/>`, place(x), place(x), plotTop, bottom)
		text(place(x), bottom+18, "tick", "middle", tick(x), 10)
	}
	for i, row := range c.rows {
		y := plotTop + rowHeight*i + rowHeight/2
		text(plotLeft-12, y+4, "name", "end", row.label, 15)
		for _, b := range row.bars {
			thickness := 16
			if b.kind == "interval" {
				thickness = 6
			}
			write(`<rect class="%s" x="%.1f" y="%d" width="%.1f" height="%d"/>`, b.kind, place(b.from), y-thickness/2, place(b.to)-place(b.from), thickness)
		}
		for _, x := range row.dots {
			write(`<circle cx="%.1f" cy="%d" r="5.5"/>`, place(x), y)
		}
		text(plotLeft+plotWidth+12, y+4, "name", "start", row.text, 12)
	}
	for i, kind := range c.legend {
		write(`<rect class="%s" x="%d" y="%d" width="10" height="10"/>`, kind, plotLeft+70*i, bottom+31)
		text(float64(plotLeft+70*i+15), bottom+40, "tick", "start", kind, 10)
	}
	write("</svg>")
	return out.String()
}

func shorten(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}
