package policyrunner

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner/quickjs"
)

// glued is the callee that runs JavaScript.
type glued struct {
	*script
	entry   quickjs.Value
	request requestReader
}

func loadGlued(host *Instance, p Program, cfg GuestConfig) (callee, error) {
	in, failure := newScript(host, p, cfg.Seed)
	if failure != nil {
		return nil, failure
	}
	g := &glued{script: in}
	if failure := in.turn(cfg.LoadFuel, func() *Error {
		if g.entry = in.vm.Eval(cfg.Glue, "<glue>"); g.entry == quickjs.Exception {
			return in.thrown()
		}
		return in.run(string(p.Code))
	}); failure != nil {
		in.close()
		return nil, failure
	}
	return g, nil
}

func (g *glued) answer(request []byte, budget int64) (reply []byte, fuel int64, _ error) {
	encoder := encoders.Get().(*quickjs.Encoder)
	defer encoders.Put(encoder)
	encoder.Reset()
	if err := g.request.read(request, encoder); err != nil {
		return nil, 0, fmt.Errorf("reading a request: %w", err)
	}
	if failure := g.turn(budget, func() (failure *Error) {
		reply, failure = g.text(g.vm.Call(g.entry, g.vm.Read(encoder)))
		return failure
	}); failure != nil {
		return nil, g.vm.Used(), failure
	}
	return reply, g.vm.Used(), nil
}

// requestReader gives a sink JSON that has no schema of its own, which is far quicker than the engine's JSON.parse.
type requestReader struct {
	source  bytes.Buffer
	decoder jsontext.Decoder
	text    []byte
	keys    map[string]string // so that a key is allocated once; they are all the host's or the manifest's
}

func (r *requestReader) read(request []byte, sink manifest.Sink) error {
	if r.keys == nil {
		r.keys = map[string]string{}
	}
	r.source = *bytes.NewBuffer(request)
	r.decoder.Reset(&r.source)
	return r.value(sink)
}

func (r *requestReader) value(sink manifest.Sink) error {
	kind := r.decoder.PeekKind()
	if kind == '{' || kind == '[' {
		return r.members(kind == '{', sink)
	}
	raw, err := r.scalar()
	switch {
	case err != nil:
	case kind == '"':
		sink.String(raw)
	case kind == '0':
		var number float64
		number, err = strconv.ParseFloat(string(raw), 64)
		sink.Float(number)
	case kind == 'n':
		err = errors.New("no schema has a null")
	default:
		sink.Bool(kind == 't')
	}
	return err
}

// scalar reads a literal, a number or an unquoted string, which is good until the next read.
func (r *requestReader) scalar() (text []byte, err error) {
	raw, err := r.decoder.ReadValue()
	if err != nil || raw.Kind() != '"' {
		return raw, err
	}
	r.text, err = jsontext.AppendUnquote(r.text[:0], raw)
	return r.text, err
}

func (r *requestReader) members(object bool, sink manifest.Sink) error {
	begin, end, closer := manifest.Sink.BeginList, manifest.Sink.EndList, jsontext.Kind(']')
	if object {
		begin, end, closer = manifest.Sink.BeginObject, manifest.Sink.EndObject, '}'
	}
	_, _ = r.decoder.ReadToken() // It has been peeked at.
	begin(sink)
	count := 0
	for ; r.decoder.PeekKind() != closer; count++ {
		if object {
			name, err := r.scalar()
			if err != nil {
				return err
			}
			key, known := r.keys[string(name)]
			if !known {
				key = string(name)
				r.keys[key] = key
			}
			sink.Key(key)
		}
		if err := r.value(sink); err != nil {
			return err
		}
	}
	end(sink, count)
	_, err := r.decoder.ReadToken()
	return err
}
