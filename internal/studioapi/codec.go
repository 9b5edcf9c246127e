package studioapi

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"connectrpc.com/connect/v2/connectproto"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/seatline/seatline/internal/fault"
)

// strictJSON refuses unknown fields, where a typo would otherwise drop a setting in silence.
// It writes false, 0, "" and [] too, so that a reader with curl sees every field.
type strictJSON struct{ *connectproto.JSONCodec }

func newStrictJSON() strictJSON {
	codec := connectproto.NewJSONCodec()
	codec.UnmarshalOptions.DiscardUnknown = false
	codec.MarshalOptions.EmitDefaultValues = true
	return strictJSON{codec}
}

func (c strictJSON) MarshalWrite(ctx context.Context, dst io.Writer, msg any) error {
	return c.MarshalWriteStable(ctx, dst, msg)
}

func (c strictJSON) UnmarshalRead(_ context.Context, src io.Reader, msg any) error {
	data, err := io.ReadAll(src)
	if err != nil || len(bytes.TrimSpace(data)) == 0 {
		return err
	}
	request := msg.(proto.Message)
	if err = c.UnmarshalOptions.Unmarshal(data, request); err == nil {
		return nil
	}
	var document any
	if err := json.Unmarshal(data, &document); err != nil {
		return fault.New(fault.BadMessage, "the request is not JSON: %v", err)
	}
	if mistake := misfit(document, request.ProtoReflect().Descriptor(), ""); mistake != "" {
		return fault.New(fault.BadMessage, "%s", mistake)
	}
	reason := strings.TrimSpace(strings.TrimPrefix(err.Error(), "proto:"))
	return fault.New(fault.BadMessage, "the request does not fit its message: %.300s", reason)
}

// misfit explains the two common mistakes by their path, where protojson gives only a column.
func misfit(value any, message protoreflect.MessageDescriptor, prefix string) string {
	object, _ := value.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(object)) {
		field := message.Fields().ByJSONName(name)
		if field == nil {
			field = message.Fields().ByTextName(name)
		}
		if field == nil {
			return fmt.Sprintf("unknown field %.100q; %s has %s", prefix+name, message.Name(), fieldNames(message))
		}
		if mistake := fieldMisfit(object[name], field, prefix+name); mistake != "" {
			return mistake
		}
	}
	return ""
}

func fieldMisfit(value any, field protoreflect.FieldDescriptor, path string) string {
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			if _, ok := item.(map[string]any); ok && field.IsList() {
				if mistake := fieldMisfit(item, field, fmt.Sprintf("%s[%d]", path, i)); mistake != "" {
					return mistake
				}
			}
		}
	case map[string]any:
		if field.Kind() == protoreflect.StringKind {
			return path + " must be a string, not an object; a field that holds JSON takes it as text"
		}
		if field.Message() != nil && !field.IsMap() {
			return misfit(value, field.Message(), path+".")
		}
	}
	return ""
}

func fieldNames(message protoreflect.MessageDescriptor) string {
	names := make([]string, message.Fields().Len())
	for i := range names {
		names[i] = message.Fields().Get(i).JSONName()
	}
	return strings.Join(names, ", ")
}
