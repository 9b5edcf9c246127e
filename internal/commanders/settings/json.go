package settings

import (
	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/seatline/seatline/gen/seatline/v1"
)

// Mandate is a mandate as agents and the record show it, with its JSON in place.
type Mandate struct {
	Autonomy   string         `json:"autonomy"`
	Directive  jsontext.Value `json:"directive"`
	Limits     jsontext.Value `json:"limits,omitzero"`
	WhenAbsent string         `json:"whenAbsent"`
}

// Show returns the mandate of checked and filled settings.
func Show(s *pb.Settings) Mandate {
	m := s.GetMandate()
	shown := Mandate{Autonomy: m.GetAutonomy(), Directive: jsontext.Value(m.GetDirective()), WhenAbsent: m.GetWhenAbsent()}
	if m.GetLimits() != "" {
		shown.Limits = jsontext.Value(m.GetLimits())
	}
	return shown
}

// Encode returns the stored form of checked settings.
func Encode(s *pb.Settings) []byte {
	// Marshalling fails only on invalid UTF-8, which Check has ruled out.
	data, _ := protojson.Marshal(s)
	return data
}

// Decode reads the stored form.
func Decode(data []byte) (*pb.Settings, error) {
	s := &pb.Settings{}
	return s, protojson.UnmarshalOptions{DiscardUnknown: true}.Unmarshal(data, s)
}
