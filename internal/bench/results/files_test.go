package results_test

import (
	"encoding/xml"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/seatline/seatline/internal/bench/results"
	"github.com/seatline/seatline/internal/bench/series"
	"github.com/seatline/seatline/internal/fault"
)

func TestOnlyTimingsDifferBetweenRuns(t *testing.T) {
	outcomes := []string{"win", "loss", "draw", series.Truncated, series.Failed, series.Unplayed}
	rapid.Check(t, func(p *rapid.T) {
		r := newRig("a", "b", "c")
		r.Frozen.Terms.Rating = rapid.SampledFrom([]string{series.Elo, series.WengLin, series.TrueSkill}).Draw(p, "rating")
		for range rapid.IntRange(0, 20).Draw(p, "trials") {
			who := rapid.Permutation([]string{"a", "b", "c"}).Draw(p, "who")
			r.play(rapid.Int64Range(0, 4).Draw(p, "seed"), who[0], who[1], rapid.SampledFrom(outcomes).Draw(p, "outcome"), rapid.IntRange(-9, 9).Draw(p, "margin"))
		}
		first := r.files(t)
		r.ID, r.Created, r.Ended = "ser_2", time.Unix(1e9, 0), time.Unix(1e9+2, 0)
		r.Attempts = []series.Attempt{{Trial: 1, Failure: "the simulator left"}}
		second := r.files(t)
		for _, want := range []string{"ser_2", `"wallMs": 2000`, "the simulator left"} {
			require.Contains(p, second[results.TimingsFile], want)
		}
		second[results.TimingsFile] = first[results.TimingsFile]
		require.Equal(p, first, second)

		for name, text := range first {
			require.NotRegexp(p, `%!|NaN|Inf\b`, text, name)
		}

		canonical := jsontext.Value(first[results.ResultsFile])
		require.NoError(p, canonical.Canonicalize())
		read, err := results.Read(canonical)
		require.NoError(p, err)
		again, err := read.JSON()
		require.NoError(p, err)
		require.Equal(p, first[results.ResultsFile], string(again))
	})
}

func TestStudioTextStaysText(t *testing.T) {
	const formula, marked = `=HYPERLINK("x");@SUM(1)`, "<b>|[x](http://e.test)\n# *y*\x1b\x00"
	r := newRig(formula, marked)
	r.Frozen.Name = marked
	r.play(-3, formula, marked, "win", -7)
	files := r.files(t)

	row := readCSV(t, files["reports.csv"])[0]
	assert.Equal(t, `'=HYPERLINK("x");'@SUM(1)`, row["entrant"])
	assert.Equal(t, "-7", row["report.margin"])
	assert.Equal(t, "-3", readCSV(t, files["trials.csv"])[0]["seed"])
	assert.True(t, strings.HasPrefix(files["report.md"], `# \<b\>\|\[x\](http\://e.test) \# \*y\*`+"\ufffd\ufffd\n"), files["report.md"])
	assert.NotContains(t, files["report.md"], "<b>")

	var chart struct {
		Texts []string `xml:"text"`
	}
	require.NoError(t, xml.Unmarshal([]byte(files["charts/standings.svg"]), &chart))
	assert.Contains(t, chart.Texts, "<b>|[x](http:/…")
}

func TestUnknownUsageIsNeverZero(t *testing.T) {
	r := newRig("live", "author")
	r.Frozen.Entrants[0].Roles["player"] = series.Driver{Model: "m", Plays: series.Live}
	r.play(1, "live", "author", "win", 1).Sides[0].Usage = &series.Usage{InputTokens: new(int64(5))}
	r.play(2, "live", "author", "win", 1)
	r.Authorings = []series.Authoring{
		{Entrant: "author", Run: 1, Usage: series.Usage{InputTokens: new(int64(7)), OutputTokens: new(int64(0)), CostUSD: new(0.25)}},
		{Entrant: "author", Run: 2, Usage: series.Usage{InputTokens: new(int64(8)), OutputTokens: new(int64(0))}},
	}
	files := r.files(t)
	assert.Equal(t, "entrant,tasks,inputTokens,outputTokens,costUsd,modelCalls\nlive,2,,,,\nauthor,2,15,0,,\n", files["usage.csv"])
	assert.Contains(t, files["report.md"], "## Usage (self-reported)")
	assert.Contains(t, files["report.md"], "| author | 2 | 15 | 0 | unknown | unknown |")
}

func TestReadTrustsNoFigureAndNamesWhatIsWrong(t *testing.T) {
	r := newRig("a", "b")
	r.play(1, "a", "b", "win", 1)
	file := r.files(t)[results.ResultsFile]
	read, err := results.Read([]byte("\ufeff" + strings.ReplaceAll(file, `"wins":1`, `"wins":99`)))
	require.NoError(t, err)
	assert.Equal(t, 1, read.Standings[0].Wins)

	for text, want := range map[string]string{
		file[:len(file)/2]: "not a whole results.json",
		`{"name":"spec"}`:  "its format",
		strings.Replace(file, `"version":1}`, `"version":2}`, 1):           "version 2",
		strings.Replace(file, `"name":"b"`, `"name":"z"`, 1):               "trials[0].sides[1].entrant",
		strings.Replace(file, `"outcome":"win"`, `"outcome":"triumph"`, 1): "trials[0].sides[0].outcome",
	} {
		_, err := results.Read([]byte(text))
		assert.True(t, fault.Is(err, fault.Invalid))
		assert.ErrorContains(t, err, want)
	}
}

func FuzzRead(f *testing.F) {
	r := newRig("a", "b")
	r.Frozen.Runs, r.Frozen.Guardrails = 2, []series.Guardrail{rail("binomial", "win", scope{Team: "red"}, ">", 0.1)}
	r.play(1, "a", "b", "win", 1).Sides[0].Run = 1
	r.play(2, "a", "b", series.Truncated, 1)
	f.Add(r.files(f)[results.ResultsFile])
	f.Fuzz(func(t *testing.T, text string) {
		if read, err := results.Read([]byte(text)); err == nil {
			_, err = read.Files()
			require.NoError(t, err)
		}
	})
}

func BenchmarkFilesOf20000Trials(b *testing.B) {
	r := newRig("a", "b")
	for i := range 20_000 {
		r.play(int64(i/2), fmt.Sprintf("%c", 'a'+i%2), fmt.Sprintf("%c", 'b'-i%2), []string{"win", "loss", "draw"}[i%3], i%17)
	}
	r.Frozen.Guardrails = []series.Guardrail{rail("binomial", "win", scope{Team: "red"}, ">", 0.1)}
	for b.Loop() {
		_, err := results.Files(r.Facts)
		require.NoError(b, err)
	}
}
