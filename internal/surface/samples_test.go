package surface_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/surface"
)

// A sample with a file name is a module, and one without is a script.
var codeSample = regexp.MustCompile("(?s)```(\\w+) ?(\\S*)\n(.*?)```")

func TestEveryCodeSampleRunsInTheSandbox(t *testing.T) {
	engine, err := policyrunner.Open(t.Context(), policyrunner.Config{})
	require.NoError(t, err)
	t.Cleanup(engine.Close)

	for name, want := range map[string]int{"small": 3, "wasm only": 1, "every mode": 5} {
		m, found := samples(t)[name], 0
		for place, text := range readable(t, surface.New(m)) {
			for _, sample := range codeSample.FindAllStringSubmatch(text, -1) {
				found++
				language, file, code := sample[1], sample[2], sample[3]
				t.Run(name+"/"+place, func(t *testing.T) {
					declaration := []byte(code)
					switch {
					case language == "json":
					case file == "":
						declaration = runSample(t, engine, m, policyrunner.Artifact{Code: code})
					default:
						declaration = runSample(t, engine, m, policyrunner.Artifact{Modules: map[string]string{file: code}, Entry: file})
					}
					if declaration != nil {
						assertTakesTheDirectiveBesideIt(t, declaration, text)
					}
				})
			}
		}
		assert.Equal(t, want, found, name)
	}
}

// runSample plays a few observations, and returns the sample's declaration of modes, if it has one.
func runSample(t *testing.T, engine *policyrunner.Engine, m *manifest.Manifest, artifact policyrunner.Artifact) []byte {
	program, err := engine.Build(t.Context(), m, artifact)
	require.NoError(t, err)
	instance, err := engine.Load(m, program, 1)
	require.NoError(t, err)
	defer instance.Close()
	require.NoError(t, instance.Init(nil))
	observations, _ := examples(m, 3)
	for _, observation := range observations {
		_, err := instance.Think(encode(t, observation), nil)
		require.NoError(t, err)
	}
	return instance.Modes()
}

func assertTakesTheDirectiveBesideIt(t *testing.T, declaration []byte, text string) {
	modes, err := manifest.ParseModes(declaration)
	require.NoError(t, err)
	call := regexp.MustCompile(`policy_direct .\{"mode":"(\w+)","params":(\{.*?\})`).FindStringSubmatch(text)
	require.NotNil(t, call)
	_, violation := modes.Directive(call[1], []byte(call[2]))
	assert.Nil(t, violation)
}
