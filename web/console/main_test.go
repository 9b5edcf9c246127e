package console_test

import (
	"testing"

	"github.com/seatline/seatline/internal/service/servicetest"
)

func TestMain(m *testing.M) { servicetest.Main(m) }
