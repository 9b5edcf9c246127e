package main

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const tryObservation = `{"tick":TICK,"self":{"id":1,"x":1,"y":1,"hp":1,"energy":1},"arena":{"w":9,"h":9},"enemies":[],"score":0}`

// tryPolicy runs the command on the chase manifest. Each number in lines stands for an observation of that tick.
func tryPolicy(t *testing.T, asJSON bool, code, lines string) (string, error) {
	write := func(name, text string) string {
		path := filepath.Join(t.TempDir(), name)
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		return path
	}
	cmd := policyTryCmd{
		Policy: write("mine.js", code), Manifest: "../../perf/chase/manifest.json", JSON: asJSON,
		Observations: write("observations.jsonl", regexp.MustCompile(`-?\d+`).ReplaceAllString(lines, strings.Replace(tryObservation, "TICK", "${0}", 1))),
	}
	var out bytes.Buffer
	err := cmd.run(t.Context(), &out)
	return regexp.MustCompile(`"fuel":[1-9]\d*`).ReplaceAllString(out.String(), `"fuel":N`), err
}

const triedPolicy = `let calls = 0;
function think({tick}) {
	calls++;
	if (tick == 1) { log("<a>\x1b"); return [{kind: "attack", target: calls}, {kind: "move", dx: 2, dy: 0}] }
	if (tick == 2) throw new Error("no");
	if (tick == 3) new ArrayBuffer(1 << 30);
	return [];
}`

func TestPolicyTryPrintsOneLineForEachObservation(t *testing.T) {
	out, err := tryPolicy(t, true, "\ufeff"+triedPolicy, "\ufeff0\r\n\r\n-1\r\n2"+strings.Repeat(" ", 1<<17)+"\n1\n3\n1")
	require.NoError(t, err)
	lines := strings.Split(strings.TrimSuffix(out, "\n"), "\n")
	require.Len(t, lines, 6)
	assert.Equal(t, `{"intents":[],"fuel":N}`, lines[0])
	assert.Regexp(t, `^{"error":"invalid","line":3,"schemaCode":"range","path":".*tick.*","expected":".+"}$`, lines[1])
	assert.Regexp(t, `^{"error":"threw","message":"Error: no","file":"mine.js","line":5,"column":\d+,"fuel":N}$`, lines[2])
	assert.Regexp(t, `^{"intents":\[{"kind":"attack","target":3},.*"invalid":\[{"index":1,"schemaCode":"range".*"logs":\["<a>\\u001b"\]}$`, lines[3])
	assert.Contains(t, lines[4], `{"error":"memory_limit"`)
	assert.Contains(t, lines[5], `"target":1}`, "a fresh instance")
}

func TestPolicyTryFailsOnAPolicyThatDoesNotLoad(t *testing.T) {
	out, err := tryPolicy(t, true, "log('hi');\nnothing()", "0\n0")
	require.Error(t, err)
	assert.Regexp(t, `^{"error":"threw",.*"line":2,.*"logs":\["hi"\]}\n$`, out)
}

func TestPolicyTryForPeople(t *testing.T) {
	out, err := tryPolicy(t, false, triedPolicy, "1\n2\n3\n3\n3\n3\n0")
	require.NoError(t, err)
	for _, want := range []string{
		"line 1     2 intents, ", "invalid: range", "log: <a> \n", "line 2     threw at mine.js:5:",
		"7 observations, 6 failed. 2 intents, 1 invalid.", "afresh 3 times", "given up",
	} {
		assert.Contains(t, out, want)
	}
}
