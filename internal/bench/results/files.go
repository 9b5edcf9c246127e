package results

import (
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/bench/series"
)

// The files that other programs look for.
const (
	ResultsFile = "results.json"
	TimingsFile = "timings.json"
	ReportFile  = "report.md"
)

// File is one output. Its name is a relative path with slashes, and has no studio's text in it.
type File struct {
	Name string
	Data []byte
}

// Timings is timings.json: all that differs from one run of a series to the next.
type Timings struct {
	Series   string           `json:"series"`
	Created  time.Time        `json:"created"`
	Ended    time.Time        `json:"ended,omitzero"`
	WallMs   int64            `json:"wallMs,omitzero"`
	Attempts []series.Attempt `json:"attempts"`
}

// Files gives every output but the replays.
func Files(f series.Facts) ([]File, error) {
	r, err := Compute(f)
	if err != nil {
		return nil, err
	}
	files, err := r.Files()
	if err != nil {
		return nil, err
	}
	timings := Timings{Series: f.ID, Created: f.Created.UTC(), Ended: f.Ended.UTC(), Attempts: f.Attempts}
	if !f.Ended.IsZero() {
		timings.WallMs = f.Ended.Sub(f.Created).Milliseconds()
	}
	// A failure's text may be a simulator's, cut anywhere.
	data, err := json.Marshal(timings, jsontext.Multiline(true), jsontext.AllowInvalidUTF8(true))
	return append(files, File{TimingsFile, append(data, '\n')}), err
}

// JSON is results.json, in the canonical form of RFC 8785.
func (r *Results) JSON() ([]byte, error) {
	data, err := json.Marshal(r)
	if err != nil {
		return nil, err
	}
	text := jsontext.Value(data)
	err = text.Canonicalize()
	return text, err
}

// Files gives results.json and all that follows from it.
func (r *Results) Files() ([]File, error) {
	data, err := r.JSON()
	if err != nil {
		return nil, err
	}
	files := []File{{ResultsFile, data}, {ReportFile, r.markdown()}}
	for _, sheet := range r.sheets() {
		if len(sheet.rows) > 0 {
			files = append(files, File{sheet.name + ".csv", sheet.csv()})
		}
	}
	for _, section := range r.Sections() {
		for _, chart := range section.Charts {
			files = append(files, File{chart.file(), []byte(chart.svg(true))})
		}
	}
	return files, nil
}
