package quickjs

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// drawValue gives a random value to the encoder and returns it as JSON.
func drawValue(t *rapid.T, e *Encoder, depth int) string {
	quote := func(s string) string {
		b, err := json.Marshal(s)
		require.NoError(t, err)
		return string(b)
	}
	var parts []string
	switch kind := rapid.IntRange(0, 3+2*min(depth, 2)).Draw(t, "kind"); kind {
	case 0:
		v := rapid.OneOf(rapid.Int64Range(-1<<53, 1<<53), rapid.SampledFrom([]int64{-1 << 31, 1<<31 - 1, 1 << 31})).Draw(t, "int")
		e.Int(v)
		return strconv.FormatInt(v, 10)
	case 1:
		v := rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{math.Copysign(0, -1), 3, -1 << 31})).Draw(t, "float")
		e.Float(v)
		return strconv.FormatFloat(v, 'g', -1, 64)
	case 2:
		v := rapid.Bool().Draw(t, "bool")
		e.Bool(v)
		return strconv.FormatBool(v)
	case 3:
		v := rapid.OneOf(rapid.String(), rapid.StringMatching(`[\x00-\xff]{0,40}`), rapid.StringMatching(`[a-z]{0,20}`)).Draw(t, "string")
		e.String([]byte(v))
		return quote(v)
	case 4, 6:
		e.BeginList()
		for range rapid.IntRange(0, 12).Draw(t, "items") {
			parts = append(parts, drawValue(t, e, depth-1))
		}
		e.EndList(len(parts))
		return "[" + strings.Join(parts, ",") + "]"
	}
	e.BeginObject()
	names := rapid.OneOf(rapid.SampledFrom([]string{"x", "y", "__proto__", "length", "toJSON"}), rapid.StringMatching(`[A-Za-z_]\w{0,9}`))
	for _, key := range rapid.SliceOfNDistinct(names, 0, 10, rapid.ID).Draw(t, "keys") {
		e.Key(key)
		parts = append(parts, quote(key)+":"+drawValue(t, e, depth-1))
	}
	e.EndObject(len(parts))
	return "{" + strings.Join(parts, ",") + "}"
}

// inspect shows all that a script can tell about a value. It then changes the value, which must not show in the next.
const inspect = `(() => {
	const show = (v) => typeof v !== "object" ? [typeof v, v, Object.is(v, -0), typeof v === "string" && {[v]: 1}] :
		[Object.getPrototypeOf(v) === (Array.isArray(v) ? Array : Object).prototype, Object.isExtensible(v),
			Object.entries(Object.getOwnPropertyDescriptors(v)).map(([key, d]) => [key, {...d, value: show(d.value)}])];
	const change = (v) => {
		if (typeof v !== "object") return;
		Object.values(v).forEach(change);
		if (Array.isArray(v)) v.push(1); else { delete v.x; v.added = 1; Object.freeze(v); }
	};
	return (v) => { const shown = JSON.stringify(show(v)); change(v); return shown; };
})()`

func TestReadEqualsJSONParse(t *testing.T) {
	vm, e := newVM(t), &Encoder{}
	show, parse := vm.Eval(inspect, "inspect.js"), vm.Eval("JSON.parse", "parse.js")
	rapid.Check(t, func(t *rapid.T) {
		e.Reset()
		asJSON := drawValue(t, e, 3)
		got, again := text(t, vm, vm.Call(show, vm.Read(e))), text(t, vm, vm.Call(show, vm.Read(e)))
		e.Reset()
		e.String([]byte(asJSON))
		require.Equal(t, text(t, vm, vm.Call(show, vm.Call(parse, vm.Read(e)))), got)
		require.Equal(t, got, again)
	})
}

func TestEndlessShapesTakeBoundedMemory(t *testing.T) {
	vm, e := newVM(t), &Encoder{}
	for i := range 10 * maxShapes {
		e.Reset()
		e.BeginObject()
		e.Key(fmt.Sprint("key", i))
		e.String([]byte("value"))
		e.EndObject(1)
		vm.Release(vm.Read(e))
	}
	require.NoError(t, vm.Err())
	require.Less(t, vm.load(engine.runtime+runtimeHeapSize), uint32(256<<10))
	require.LessOrEqual(t, len(e.shapes.children), maxShapes+1)
}
