package settings_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders/settings"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/tenants/tenantstest"
)

// duel has no policies and no limits.
func duel(t *testing.T) *manifest.Manifest {
	m, err := manifest.Parse(bytes.Replace(tenantstest.Manifest("duel", "1"), []byte(`"directive": {"t": "obj", "fields": {}}`),
		[]byte(`"directive": {"t": "obj", "fields": {"risk": {"t": "int", "min": 2, "max": 9}, "note": {"t": "opt", "item": {"t": "str", "maxLength": 9000}}}}`), 1))
	require.NoError(t, err)
	return m
}

func parse(t *testing.T, text string) *pb.Settings {
	s := &pb.Settings{}
	require.NoError(t, protojson.Unmarshal([]byte(text), s))
	return s
}

func TestDefaultsComeFromTheManifest(t *testing.T) {
	filled := settings.Fill(duel(t), nil)
	assert.Equal(t, "easy", filled.GetBotLevel())
	assert.Equal(t, []string{"act"}, filled.GetScopes().GetGranted())
	shown, err := json.Marshal(settings.Show(filled))
	require.NoError(t, err)
	assert.JSONEq(t, `{"autonomy":"autonomous","directive":{"risk":2},"whenAbsent":"policy"}`, string(shown))
}

func TestNoScopesStayNoScopesThroughStorage(t *testing.T) {
	stored, err := settings.Decode(settings.Encode(parse(t, `{"scopes":{}}`)))
	require.NoError(t, err)
	assert.False(t, settings.Grants(settings.Fill(duel(t), stored), settings.Act))
}

func TestAPatchReplacesTheMandateWholeAndLeavesItsInputsAlone(t *testing.T) {
	const base, patch = `{"botLevel":"easy","mandate":{"whenAbsent":"hold"}}`, `{"mandate":{"directive":"{\"risk\":3}"}}`
	b, p := parse(t, base), parse(t, patch)
	merged := settings.Fill(duel(t), settings.Merge(b, p))
	assert.Equal(t, []string{"easy", "policy", `{"risk":3}`}, []string{merged.GetBotLevel(), merged.GetMandate().GetWhenAbsent(), merged.GetMandate().GetDirective()})
	assert.JSONEq(t, base, protojson.Format(b))
	assert.JSONEq(t, patch, protojson.Format(p))
}

func TestCheckNormalises(t *testing.T) {
	checked, err := settings.Check(duel(t), parse(t, `{"scopes":{"granted":["act","act"]},"mandate":{"directive":"{ \"risk\": 3.0 }"}}`))
	require.NoError(t, err)
	assert.JSONEq(t, `{"scopes":{"granted":["act"]},"mandate":{"directive":"{\"risk\":3}"}}`, protojson.Format(checked))
}

func TestCheckRefusesWhatIsWrongOrNotInTheGame(t *testing.T) {
	for _, c := range []struct {
		settings, begins string
		code             fault.Code
	}{
		{`{"botLevel":""}`, "settings.botLevel", fault.Invalid},
		{`{"scopes":{"granted":["policy"]}}`, "settings.scopes", fault.ModeUnavailable},
		{`{"mandate":{"autonomy":"free"}}`, "settings.mandate.autonomy", fault.Invalid},
		{`{"mandate":{"whenAbsent":"pause"}}`, "settings.mandate.whenAbsent", fault.ModeUnavailable},
		{`{"mandate":{"whenAbsent":"quit"}}`, "settings.mandate.whenAbsent", fault.Invalid},
		{`{"mandate":{"directive":"{"}}`, "settings.mandate.directive does not fit", fault.Invalid},
		{`{"mandate":{"directive":"{\"risk\":2,\"note\":\"` + strings.Repeat("a", 4000) + `\"}"}}`, "settings.mandate.directive is 4020 bytes", fault.Invalid},
		{`{"mandate":{"limits":"{}"}}`, "settings.mandate.limits is set", fault.Invalid},
	} {
		_, err := settings.Check(duel(t), parse(t, c.settings))
		require.Error(t, err, c.begins)
		assert.Equal(t, c.code, fault.From(err).Code, c.begins)
		assert.True(t, strings.HasPrefix(err.Error(), c.begins), err)
	}
}
