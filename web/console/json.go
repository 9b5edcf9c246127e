package console

import (
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protojson"
)

// Marshal writes the API's messages as the API does, wherever they are in a value.
func Marshal(value any) ([]byte, error) {
	return json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true), asProtoJSON)
}

var asProtoJSON = json.WithMarshalers(json.MarshalFunc(protojson.Marshal))

// JSON writes a value.
func (v *Visit) JSON(value any) error { return v.writeJSON(http.StatusOK, value) }

func (v *Visit) writeJSON(status int, value any) error {
	data, err := Marshal(value)
	if err != nil {
		return err
	}
	v.W.Header().Set("Content-Type", "application/json")
	v.W.WriteHeader(status)
	_, _ = v.W.Write(append(data, '\n')) // the visitor has gone
	return nil
}
