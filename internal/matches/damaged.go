package matches

import (
	"fmt"

	"github.com/seatline/seatline/internal/manifest"
)

// PassOver tells the studio of a stored checkpoint that a hosted game could not be rebuilt from.
func (m *Match) PassOver(tick int64) {
	m.post(func() {
		// Reports that differ only in their tick are counted as one, so the path names it too.
		m.withhold("checkpoint", SeatID{}, tick, &manifest.Violation{
			Code: "damaged", Path: fmt.Sprint("tick ", tick), Expected: "a stored checkpoint that passes its SHA-256 and loads",
		})
	})
}
