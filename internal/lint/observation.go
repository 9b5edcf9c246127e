package lint

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/seatline/seatline/internal/manifest"
)

const (
	samples = 200
	// sampleBudget ends the sampling of a huge schema early, and sampleBytes cuts one value short.
	sampleBudget, sampleBytes = 16 << 20, uplinkBytes
	maxRecorded               = 1_000_000
)

// Where the sampled sizes come from.
const (
	FromFile   = "recorded"
	FromSchema = "schema"
)

// ObservationSize is in bytes of compact JSON.
type ObservationSize struct {
	// WorstBytes is an upper bound, with any board of signals at its fullest.
	WorstBytes float64 `json:"worstBytes"`
	Source     string  `json:"source"`
	Samples    int     `json:"samples"`
	// Cut says that some values were too large to make whole, so the sizes are too low.
	Cut       bool    `json:"cut,omitzero"`
	MeanBytes float64 `json:"meanBytes"`
	P95Bytes  int     `json:"p95Bytes"`
	MaxBytes  int     `json:"maxBytes"`
}

func (l *linter) observation(recorded io.Reader) (err error) {
	o := &l.Observation
	o.WorstBytes = worstCase(l.m.Observation)
	var sizes []int
	if recorded == nil {
		o.Source, sizes = FromSchema, l.madeSizes()
	} else {
		o.Source = FromFile
		if sizes, err = l.recordedSizes(recorded); err != nil {
			return err
		}
	}
	slices.Sort(sizes)
	for _, size := range sizes {
		o.MeanBytes += float64(size)
	}
	o.Samples, o.MeanBytes = len(sizes), o.MeanBytes/float64(len(sizes))
	o.P95Bytes, o.MaxBytes = sizes[(len(sizes)*95+99)/100-1], sizes[len(sizes)-1]
	// Values made from a loose bound only repeat the warning about that bound.
	if o.MeanBytes > pageBytes && (recorded != nil || l.counts["list-large"]+l.counts["text-large"] == 0) {
		fix := "summarise what is far away, and let observationScope offer the detail"
		if recorded == nil {
			fix += "; or pass --observations, if real ones are smaller"
		}
		l.warn("observation-large", "observation", fix,
			"a sampled one takes %s on average, so a look needs several calls of %s each", Bytes(o.MeanBytes), Bytes(pageBytes))
	}
	return nil
}

func (l *linter) madeSizes() (sizes []int) {
	random, schema := rand.New(rand.NewPCG(1, 1)), observed(l.m)
	for spent := 0; len(sizes) < samples && spent < sampleBudget; {
		value, whole := schema.Sample(random, sampleBytes)
		l.Observation.Cut = l.Observation.Cut || !whole
		sizes, spent = append(sizes, len(value)), spent+len(value)
	}
	return sizes
}

// recordedSizes measures each line as an agent would get it. A line that would be withheld is a finding.
func (l *linter) recordedSizes(recorded io.Reader) (sizes []int, err error) {
	lines := bufio.NewScanner(recorded)
	lines.Buffer(nil, uplinkBytes)
	var clean []byte
	var firstFault string
	number := 1
	for ; lines.Scan(); number++ {
		if number > maxRecorded {
			return nil, fmt.Errorf("the observations have more than %d lines", maxRecorded)
		}
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")))
		if len(line) == 0 {
			continue
		}
		var fault *manifest.Violation
		if clean, fault = l.m.Observation.Clean(clean[:0], line); fault == nil {
			sizes = append(sizes, len(clean))
			continue
		}
		cause := fmt.Sprintf("line %d fails the schema (%s; expected %s)", number, fault.Code, fault.Expected)
		path := strings.TrimSuffix("observation."+fault.Path, ".")
		firstFault = cmp.Or(firstFault, ": at "+path+", "+cause)
		l.warn("observation-withheld", path, "widen the schema, or correct the game", "%s, so no agent would get it", cause)
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fmt.Errorf("line %d of the observations is over %s; put one on each line", number, Bytes(uplinkBytes))
	case err != nil:
		return nil, err
	case len(sizes) == 0:
		return nil, errors.New("no line of the observations is one of this game's" + firstFault)
	}
	return sizes, nil
}
