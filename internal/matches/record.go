package matches

import (
	"slices"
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
	// paused are the seats whose last entry says so.
	paused []SeatID
	// scratch is reused for each intent.
	scratch []byte
	tally   tally
}

func (r *record) full() bool { return len(r.tail) >= maxRecordBytes }

// begin starts an entry. Teams and roles need no escaping.
func (r *record) begin(tick int64, seat SeatID, kind string) []byte {
	line := strconv.AppendInt(append(r.tail, '['), tick, 10)
	for _, text := range []string{seat.Team, seat.Role, kind} {
		line = append(append(append(line, `,"`...), text...), '"')
	}
	return append(line, ',')
}

func (r *record) finish(line []byte) {
	line = append(line, "]\n"...)
	r.tail, r.count = line, r.count+1
}

// add writes an entry whose last member is JSON text.
func (r *record) add(tick int64, seat SeatID, kind, value string) {
	r.finish(append(r.begin(tick, seat, kind), value...))
}

func (r *record) addValue(tick int64, seat SeatID, kind string, value any) {
	text, _ := json.Marshal(value, json.Deterministic(true)) // checked values of our own
	r.add(tick, seat, kind, string(text))
}

func (r *record) addInput(m *manifest.Manifest, tick int64, kind string, clean []byte, in *pb.Input) {
	line := append(r.begin(tick, SeatOf(in.GetSeat()), kind), clean...)
	line = append(append(append(line, `,"`...), in.GetSource()...), '"')
	if in.GetSource() == sourceOwner && kind == "intent" {
		r.tally.takeOwnerIntent(SeatOf(in.GetSeat()))
		held := func(role string) bool {
			return role == in.GetSeat().GetRole() || slices.Contains(in.GetOwnerRoles(), role)
		}
		roles, _ := json.Marshal(slices.DeleteFunc(slices.Clone(m.Roles.Values), func(role string) bool { return !held(role) }))
		line = append(append(line, ','), roles...)
	}
	r.finish(line)
}

// addSeat takes a state that checkFrame has passed, so nothing here can fail.
func (r *record) addSeat(m *manifest.Manifest, tick int64, state *pb.SeatState) {
	checked, _ := settings.Check(m, state.GetSettings())
	seat, filled := SeatOf(state.GetSeat()), settings.Fill(m, checked)
	r.tally.takeSeat(tick, state, filled)
	r.addValue(tick, seat, "seat", struct {
		Controller string           `json:"controller"`
		Driver     string           `json:"driver"`
		BotLevel   string           `json:"botLevel"`
		Mandate    settings.Mandate `json:"mandate"`
	}{state.GetController(), state.GetDriver(), filled.GetBotLevel(), settings.Show(filled)})

	switch i, paused := slices.Index(r.paused, seat), state.GetDriver() == driverPaused; {
	case paused && i < 0:
		r.paused = append(r.paused, seat)
		r.add(tick, seat, "pause", `{"paused":true,"why":"`+pauseReason+`"}`)
	case !paused && i >= 0:
		r.paused = slices.Delete(r.paused, i, i+1)
		r.add(tick, seat, "pause", `{"paused":false}`)
	}
}

func (r *record) addRuling(tick int64, teams []TeamStanding) {
	type verdict struct {
		Outcome string `json:"outcome"`
		Rank    int32  `json:"rank,omitzero"`
	}
	verdicts := map[string]verdict{}
	for _, t := range teams {
		verdicts[t.Team] = verdict{t.Outcome, t.Placing}
	}
	if teams[0].Forfeited {
		r.addValue(tick, SeatID{Team: teams[0].Team}, "forfeit", verdicts)
	} else {
		r.addValue(tick, SeatID{}, "end", verdicts)
	}
}

// trim drops the start of the tail, now that it is stored.
func (r *record) trim(bytes int, upTo int64) {
	r.tail = append([]byte(nil), r.tail[bytes:]...)
	r.count -= upTo - r.stored
	r.stored = upTo
}
