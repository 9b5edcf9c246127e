package settings

import (
	"google.golang.org/protobuf/proto"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
)

// CheckMandate is [Check] for a mandate alone, which may be nil.
func CheckMandate(m *manifest.Manifest, mandate *pb.Mandate) (*pb.Mandate, error) {
	mandate = proto.CloneOf(mandate)
	return mandate, fault.Under("mandate", checkMandate(m, mandate))
}

// Fit returns the parts of a mandate that a manifest allows. It goes part by part, so that an outdated directive
// does not take supervision away with it.
func Fit(m *manifest.Manifest, mandate *pb.Mandate) *pb.Mandate {
	if mandate == nil {
		return nil
	}
	kept := &pb.Mandate{}
	for _, part := range []*pb.Mandate{
		{Autonomy: mandate.Autonomy}, {WhenAbsent: mandate.WhenAbsent}, {Directive: mandate.Directive}, {Limits: mandate.Limits},
	} {
		if checkMandate(m, part) == nil {
			proto.Merge(kept, part)
		}
	}
	return kept
}
