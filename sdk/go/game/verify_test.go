package game_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/seatline/seatline/sdk/go/game"
)

// jar takes up to 9 at a time, and is won at tick 6. Its digest is 100 times its tick, plus its sum.
type jar struct {
	game.Adapter
	Tick, Sum int
	steps     *int
}

func (j *jar) Step()                                { j.Tick++; *j.steps++ }
func (j *jar) SetSeatInfo(game.Seat, game.SeatInfo) {}
func (j *jar) Report(string) any                    { return j.Sum }
func (j *jar) Digest() uint64                       { return uint64(100*j.Tick + j.Sum) }
func (j *jar) Save() ([]byte, error)                { return fmt.Append(nil, j.Tick, j.Sum), nil }

func (j *jar) Load(data []byte) error {
	_, err := fmt.Sscan(string(data), &j.Tick, &j.Sum)
	return err
}

func (j *jar) Outcome(string) game.Outcome {
	if j.Tick < 6 {
		return game.Running
	}
	return game.Win
}

func (j *jar) Apply(_ game.Seat, intent jsontext.Value, _ game.Context) error {
	var add struct {
		N int `json:"n"`
	}
	if err := json.Unmarshal(intent, &add); err != nil {
		panic(err)
	}
	if add.N > 9 {
		return game.Refusal("full")
	}
	j.Sum += add.N
	return nil
}

func jarRelease(steps *int) game.Release {
	return game.Release{Game: "jar", Version: "1", Definition: game.Definition{New: func(game.Setup) (game.Adapter, error) { return &jar{steps: steps}, nil }}}
}

const jarReplay = `{"format":"playerthree.replay","version":2,"game":"jar","gameVersion":"1","seed":7,"options":{},"teams":["a"],"alliances":[],
"ticks":6,"outcomes":{"a":"win"},"ranks":{"a":1},"checkpoints":[],
"entries":[
[0,"a","r","seat",{"controller":"bot","driver":"bot","botLevel":"x","mandate":{}}],
[2,"a","r","intent",{"n":3},"bot"],
[3,"a","r","intent",{"n":10},"agent"],
[4,"a","r","intent",{"n":1},"owner",["r"]]],
"checks":[[2,"digest","00000000000000c8"],[3,"refused","full",2],[4,"digest","0000000000000193"],[6,"digest","000000000000025c"]]}
`

func jarCheckpoint(tick int, data string) string {
	return fmt.Sprintf(`{"tick":%d,"sha256":"%x","data":%q}`, tick, sha256.Sum256([]byte(data)), base64.StdEncoding.EncodeToString([]byte(data)))
}

// jarWorld is the same match as a window from tick 2, with a second checkpoint that holds this.
func jarWorld(second string) string {
	return strings.NewReplacer(`{"a":"win"},"ranks":{"a":1}`, `{"a":"running"},"persistent":true`, `[0,"a"`, `[2,"a"`,
		`"checkpoints":[]`, `"checkpoints":[`+jarCheckpoint(2, "2 0")+","+jarCheckpoint(4, second)+"]").Replace(jarReplay)
}

func editedJar(oldNew ...string) string { return strings.NewReplacer(oldNew...).Replace(jarReplay) }

func verifyJar(file string) (game.Verified, error) {
	replay, err := game.ReadReplay(strings.NewReader(file))
	if err != nil {
		return game.Verified{}, err
	}
	return game.Verify(context.Background(), jarRelease(new(0)), replay)
}

func TestVerifyReadsAReplayHoweverItWasSaved(t *testing.T) {
	pretty := jsontext.Value(jarReplay)
	require.NoError(t, pretty.Indent(jsontext.ReorderRawObjects(true)))
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(jarReplay)
	require.NoError(t, err)
	for _, file := range []string{
		jarReplay, string(pretty), wide, "\ufeff" + jarReplay, editedJar("\n", "\r\n"),
		regexp.MustCompile(`([\[:,]\d+)([,}\]])`).ReplaceAllString(jarReplay, "$1.0$2"), editedJar(`{"n":10}`, `{"n":1e1}`),
	} {
		agreed, err := verifyJar(file)
		require.NoError(t, err, file)
		assert.Equal(t, game.Verified{Intents: 3, Refusals: 1, Digests: 3, Agreed: 6}, agreed)
	}
	for _, spelling := range []string{"4 3", "4  3"} {
		agreed, err := verifyJar(jarWorld(spelling))
		require.NoError(t, err)
		assert.Equal(t, game.Verified{Intents: 3, Refusals: 1, Digests: 2, Checkpoints: 1, Agreed: 6}, agreed)
	}
}

func TestVerifyNamesTheFirstTickThatDiffers(t *testing.T) {
	for want, file := range map[string]string{
		`4: its digest is 0000000000000194`:                editedJar(`{"n":3}`, `{"n":4}`),
		`3: it applied an intent that the record has as r`: editedJar(`{"n":10}`, `{"n":9}`),
		`2: it refused an intent that the record has as a`: editedJar(`{"n":3}`, `{"n":30}`),
		`3: it refused an intent with "full"`:              editedJar(`"full"`, `"shut"`),
		`4: its state is not that of the checkpoint`:       jarWorld("4 5"),
		`6: the outcome of team a is win`:                  editedJar(`"win"`, `"loss"`),
		`6: the rank of team a is 1`:                       editedJar(`{"a":1}`, `{"a":2}`),
		`6: it ended sooner`:                               editedJar(`"ticks":6`, `"ticks":7`),
		`5: it runs longer`:                                editedJar(`"ticks":6`, `"ticks":5`, `,[6,"digest","000000000000025c"]`, ""),
	} {
		_, err := verifyJar(file)
		require.ErrorIs(t, err, game.ErrDiverged, want)
		assert.ErrorContains(t, err, "at tick "+want)
	}
}

func TestVerifyRefusesWhatItCannotPlay(t *testing.T) {
	for _, c := range []struct {
		file  string
		is    error
		names string
	}{
		{editedJar(`"jar"`, `"pot"`), game.ErrOtherGame, `"pot" version "1"`},
		{editedJar(`"gameVersion":"1"`, `"gameVersion":"2"`), game.ErrOtherGame, `"jar" version "2"`},
		{editedJar(`"seed"`, `"incomplete":true,"seed"`), game.ErrIncomplete, "frames were lost"},
		{strings.Replace(jarWorld("4 3"), "NCAz", "NCA0", 1), game.ErrDamaged, "tick 4"},
		{jarWorld("junk"), game.ErrDamaged, "tick 4 is damaged: it does not load"},
		{"", game.ErrNotReplay, "not a JSON object"},
		{jarReplay + jarReplay, game.ErrNotReplay, "after top-level value"},
		{`{"id":"jar","version":"1"}`, game.ErrNotReplay, "its format"},
		{editedJar(`"version":2`, `"version":3`), game.ErrNotReplay, "version 3"},
		{editedJar(`"seed":7,`, ``), game.ErrNotReplay, "needs seed"},
		{editedJar(`"seed":7`, `"seed":null`), game.ErrNotReplay, "needs seed"},
		{editedJar(`"version":2`, `"version":"2"`), game.ErrNotReplay, `version "2"`},
		{editedJar(`"seed":7`, `"seed":7.5`), game.ErrNotReplay, "/seed"},
		{editedJar(`"entries"`, `"log"`), game.ErrNotReplay, "no entries"},
		{editedJar(`[3,"a"`, `[1,"a"`), game.ErrNotReplay, "entries[2]: its tick is 1"},
		{editedJar(`[3,"a"`, `[3,"b"`), game.ErrNotReplay, `entries[2]: its team "b"`},
		{editedJar(`"agent"`, `"god"`), game.ErrNotReplay, `its source "god"`},
		{editedJar(`"full",2`, `"full",0`), game.ErrNotReplay, "names no intent"},
	} {
		_, err := verifyJar(c.file)
		require.ErrorIs(t, err, c.is, c.names)
		assert.ErrorContains(t, err, c.names)
	}
	for length := 1; length < len(jarReplay)-1; length++ {
		_, err := verifyJar(jarReplay[:length])
		require.ErrorIs(t, err, game.ErrCutShort, jarReplay[:length])
	}
	_, err := verifyJar(editedJar(`{"n":3}`, `{"n":"x"}`))
	assert.ErrorContains(t, err, "the game's code failed at tick 2")
}

func TestSeekStartsFromTheNearestCheckpoint(t *testing.T) {
	replay, err := game.ReadReplay(strings.NewReader(jarWorld("4 3")))
	require.NoError(t, err)
	for tick, want := range map[int64][2]int{2: {3, 0}, 3: {3, 1}, 4: {4, 0}, 6: {4, 2}} {
		var steps int
		at, err := game.Seek(t.Context(), jarRelease(&steps), replay, tick)
		require.NoError(t, err)
		assert.Equal(t, want, [2]int{at.Adapter.(*jar).Sum, steps}, "the sum and the steps, at tick %d", tick)
	}
	for _, tick := range []int64{1, 7} {
		_, err = game.Seek(t.Context(), jarRelease(new(0)), replay, tick)
		assert.ErrorContains(t, err, "the replay has ticks 2 to 6")
	}
}

func FuzzReadReplay(f *testing.F) {
	f.Add([]byte(jarReplay))
	f.Add([]byte(jarWorld("4 3")))
	f.Add([]byte(editedJar(`["r"]]`, `["r"]],[4,"","","end",{"a":{"outcome":"win","rank":1}}]`)))
	f.Fuzz(func(t *testing.T, data []byte) {
		replay, err := game.ReadReplay(bytes.NewReader(data))
		if err != nil {
			require.Regexp(t, `^(not a replay|the replay is cut short)`, err.Error())
			return
		}
		require.LessOrEqual(t, replay.Start(), replay.Ticks)
		if replay.Ticks <= 1000 {
			// The jar's own panics are JSON errors, so a runtime error would be the SDK's.
			_, err = game.Verify(t.Context(), jarRelease(new(0)), replay)
			require.NotContains(t, fmt.Sprint(err), "runtime error")
		}
	})
}
