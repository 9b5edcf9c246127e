package studioapi

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"connectrpc.com/connect/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	v1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
)

func TestPrivateCausesReachOnlyTheLog(t *testing.T) {
	private := errors.New("private")
	for _, c := range []struct {
		fail func() error
		want connect.Code
	}{
		{func() error { panic("private") }, connect.CodeInternal},
		{func() error { return private }, connect.CodeInternal},
		{func() error { return fault.New(fault.Busy, "try again").Because(private) }, connect.CodeUnavailable},
		{func() error { return connect.NewError(connect.CodeNotFound, "private").WithRemote() }, connect.CodeInternal},
		{func() error { return connect.NewError(connect.CodeUnavailable, "dial private") }, connect.CodeInternal},
		{func() error { return fmt.Errorf("private: %w", context.Canceled) }, connect.CodeCanceled},
		{func() error { return fmt.Errorf("private: %w", context.DeadlineExceeded) }, connect.CodeDeadlineExceeded},
	} {
		var log bytes.Buffer
		intercept := reportErrors(slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug})))
		handler := intercept(func(context.Context, connect.Spec, connect.ServerStream) error { return c.fail() })
		err := handler(t.Context(), connect.Spec{}, nil)
		require.Equal(t, c.want, connect.CodeOf(err))
		assert.NotContains(t, err.Error(), "private")
		assert.Contains(t, log.String(), "private")
	}
}

func TestAnUnknownFieldIsNamedByItsPath(t *testing.T) {
	body := `{"assignments":[{"team":"red"},{"settings":{"botLevle":"easy"}}]}`
	err := newStrictJSON().UnmarshalRead(t.Context(), strings.NewReader(body), &v1.CreateMatchRequest{})
	assert.ErrorContains(t, err, `unknown field "assignments[1].settings.botLevle"`)
	assert.ErrorContains(t, err, "botLevel")
}
