package matches

import (
	"strconv"

	"github.com/go-json-experiment/json"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/manifest"
)

const (
	// A record this large is saved without waiting for the next checkpoint.
	eagerRecordBytes = 256 << 10
	maxRecordBytes   = 8 << 20
)

// record is the tail of what the game says happened: the entries that are not stored yet, one a line.
type record struct {
	stored     int64 // how many entries come before the tail
	tail       []byte
	count      int64
	incomplete bool
}

func (r *record) full() bool { return len(r.tail) >= maxRecordBytes }

// begin starts an entry. Teams and roles need no escaping.
func (r *record) begin(tick int64, seat *pb.Seat, kind string) []byte {
	line := strconv.AppendInt(append(r.tail, '['), tick, 10)
	for _, text := range []string{seat.GetTeam(), seat.GetRole(), kind} {
		line = append(append(append(line, `,"`...), text...), '"')
	}
	return append(line, ',')
}

func (r *record) finish(line []byte) {
	line = append(line, "]\n"...)
	r.tail, r.count = line, r.count+1
}

func (r *record) addInput(m *manifest.Manifest, tick int64, in *pb.Input) *manifest.Violation {
	line, _, violation := m.CleanIntent(r.begin(tick, in.GetSeat(), "intent"), []byte(in.GetIntent()))
	if violation != nil {
		r.incomplete = true
		return violation
	}
	r.finish(append(append(append(line, `,"`...), in.GetSource()...), '"'))
	return nil
}

// addSeat takes a state that checkFrame has passed, so nothing here can fail.
func (r *record) addSeat(m *manifest.Manifest, tick int64, state *pb.SeatState) {
	checked, _ := settings.Check(m, state.GetSettings())
	filled := settings.Fill(m, checked)
	change, _ := json.Marshal(struct {
		Controller string           `json:"controller"`
		Driver     string           `json:"driver"`
		BotLevel   string           `json:"botLevel"`
		Mandate    settings.Mandate `json:"mandate"`
	}{state.GetController(), state.GetDriver(), filled.GetBotLevel(), settings.Show(filled)})
	r.finish(append(r.begin(tick, state.GetSeat(), "seat"), change...))
}

// trim drops the start of the tail, now that it is stored.
func (r *record) trim(bytes int, upTo int64) {
	r.tail = append([]byte(nil), r.tail[bytes:]...)
	r.count -= upTo - r.stored
	r.stored = upTo
}
