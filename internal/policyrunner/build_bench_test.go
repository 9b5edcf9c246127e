package policyrunner_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// project is a TypeScript policy that imports count modules of about 5 KB each.
func project(count int) artifact {
	modules, imports, calls := sources{}, "", ""
	for i := range count {
		var text strings.Builder
		text.WriteString("type Unit = { x: number; y: number };\nconst step0 = (u: Unit) => u.x;\n")
		for j := 1; j <= 40; j++ {
			fmt.Fprintf(&text, "export function step%d(u: Unit): number {\n  const far = Math.abs(u.x - %[1]d) + Math.abs(u.y);\n  return far > 9 ? far : step%d(u);\n}\n", j, j-1)
		}
		modules[fmt.Sprintf("m%d.ts", i)] = text.String()
		imports, calls = imports+fmt.Sprintf("import * as m%d from './m%[1]d';\n", i), calls+fmt.Sprintf("m%d.step40(obs), ", i)
	}
	modules["main.ts"] = imports + "export const think = (obs) => [" + calls + "];\n"
	return artifact{Modules: modules, Entry: "main.ts"}
}

func BenchmarkBuild(b *testing.B) {
	m, fresh := withKit(b, starters), 0 // Anything new defeats the cache.
	m.Control.Policy.MaxArtifactBytes = 700_000
	changed := func(a artifact) func() artifact {
		return func() artifact {
			fresh++
			a.Modules["fresh.ts"] = fmt.Sprint(fresh)
			return a
		}
	}
	for _, c := range []struct {
		name string
		next func() artifact
	}{
		{"script", func() artifact { return artifact{Code: idle} }},
		{"modules=6", changed(project(6))},
		{"modules=60", changed(project(60))},
		{"starter-again", func() artifact { return artifact{From: "kit/plain.js"} }},
		{"starter-new-knobs", func() artifact {
			fresh++
			return artifact{From: "kit/plain.js", Knobs: fmt.Appendf(nil, `{"by":-%d}`, fresh)}
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			p, err := engine.Build(b.Context(), m, c.next())
			require.NoError(b, err)
			for b.Loop() {
				_, err := engine.Build(b.Context(), m, c.next())
				require.NoError(b, err)
			}
			b.ReportMetric(float64(len(p.Code)), "code-bytes")
		})
	}
}
