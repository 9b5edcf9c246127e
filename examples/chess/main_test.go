package chess

import (
	"os"
	"testing"

	"github.com/seatline/seatline/internal/service/servicetest"
)

// muteVariable makes the test's binary end at once.
const muteVariable = "CHESS_TEST_MUTE"

func TestMain(m *testing.M) {
	if os.Getenv(muteVariable) == "" {
		servicetest.Main(m)
	}
}
