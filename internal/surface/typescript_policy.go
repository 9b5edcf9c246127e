package surface

import "github.com/seatline/seatline/internal/manifest"

const tsFunctions = `/** A policy's init: called once, before the first think. */
export type Init = (matchData: MatchData) => void;

/** The mode that a policy is in, which is not the owner's Directive. */
export type PolicyDirective = { mode: string; params: Record<string, any> };

/** A policy's think: returns the intents for one observation. Without modes it gets no directive. */
export type Think<D extends PolicyDirective = PolicyDirective> = (obs: Observation, directive: D) => Intent[];
`

const tsModes = `
/** A policy's modes: the directives that it follows. */
export type Modes = Record<string, { doc?: string; params?: Params }>;
export type Params = Record<string, Param | { t: "opt"; item: Param }>;
export type Param = { doc?: string } & (
  | { t: "int" | "num"; min: number; max: number }
  | { t: "bool" }
  | { t: "enum"; values: readonly string[] }
  | { t: "id"; prefix: string }
  | { t: "str"; maxLength: number; pattern?: string }
  | { t: "list"; item: Param; max: number }
  | { t: "ints"; maxItems: number; min: number; max: number }
  | { t: "obj"; fields: Params }
  | { t: "union"; tag: string; variants: Record<string, { doc?: string; fields: Params }> });

/** A policy's defaultDirective: in force at the start, and when another lapses. */
export type DefaultDirective = { mode: string; params?: Record<string, unknown> };
`

const tsStarter = `
/** A starter's exports. knobs is the JSON Schema of createPolicy's argument. */
export type Starter<K = Record<string, unknown>> = { knobs: object; createPolicy: (knobs: K) => Policy };
`

// policyABI declares what a policy defines.
func (b *tsWriter) policyABI(m *manifest.Manifest) {
	if m.MatchData == nil {
		b.WriteString("/** This game has no match data. */\nexport type MatchData = unknown;\n\n")
	}
	detail := ""
	if m.ObservationScope != nil {
		detail = "detail?: Detail; "
		b.WriteString("/** A policy's detail: more sections to see in full. */\nexport type Detail = Section[] | \"all\";\n\n")
	}
	b.WriteString(tsFunctions)
	if m.Control.Policy == nil {
		return
	}
	b.WriteString(tsModes + "\n/** All that a policy can define. */\n" +
		"export type Policy = { think: Think; init?: Init; " + detail + "modes?: Modes; defaultDirective?: DefaultDirective };\n")
	if len(newGame(m).Starters) > 0 {
		b.WriteString(tsStarter)
	}
}
