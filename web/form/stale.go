package form

import (
	"crypto/sha256"
	"fmt"
	"net/url"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders/settings"
)

// State identifies what a form starts from, for its hidden field "shown": settings, and any other values that it edits.
func State(s *pb.Settings, others ...any) string {
	state := fmt.Appendf(nil, "%q %q %q %#v", s.GetScopes().GetGranted(), settings.Show(s), s.GetBotLevel(), others)
	return fmt.Sprintf("%.12x", sha256.Sum256(state))
}

// Stale says that a form started from another [State], which saving would bring back unseen.
func Stale(posted url.Values, state string) bool { return posted.Get("shown") != state }
