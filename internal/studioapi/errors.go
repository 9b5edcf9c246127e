package studioapi

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"

	"connectrpc.com/connect/v2"
	"connectrpc.com/connect/v2/connectproto"

	v1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/policyrunner"
)

var connectCodes = map[fault.Code]connect.Code{
	fault.BadMessage:       connect.CodeInvalidArgument,
	fault.BadFrame:         connect.CodeInvalidArgument,
	fault.Invalid:          connect.CodeInvalidArgument,
	fault.BadToken:         connect.CodeUnauthenticated,
	fault.Forbidden:        connect.CodePermissionDenied,
	fault.OutOfScope:       connect.CodePermissionDenied,
	fault.NotFound:         connect.CodeNotFound,
	fault.ApprovalNotFound: connect.CodeNotFound,
	fault.ApprovalFailed:   connect.CodeFailedPrecondition,
	fault.Exists:           connect.CodeAlreadyExists,
	fault.Conflict:         connect.CodeFailedPrecondition,
	fault.ModeUnavailable:  connect.CodeFailedPrecondition,
	fault.NotInMatch:       connect.CodeFailedPrecondition,
	fault.Paused:           connect.CodeFailedPrecondition,
	fault.RateLimited:      connect.CodeResourceExhausted,
	fault.QuotaExceeded:    connect.CodeResourceExhausted,
	fault.Busy:             connect.CodeUnavailable,
	fault.GameUnreachable:  connect.CodeUnavailable,
}

// reportErrors is the outermost interceptor: no panic and no private cause gets past it.
func reportErrors(log *slog.Logger) connect.ServerInterceptor {
	return func(next connect.ServerFunc) connect.ServerFunc {
		return func(ctx context.Context, spec connect.Spec, stream connect.ServerStream) (err error) {
			defer func() {
				if p := recover(); p != nil {
					err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
				}
				if err == nil {
					return
				}
				cause := err
				err = publicError(cause)
				log.Log(ctx, severity(err), "a studio call failed", "procedure", spec.Procedure, "error", cause)
			}()
			return next(ctx, spec, stream)
		}
	}
}

func severity(public error) slog.Level {
	switch connect.CodeOf(public) {
	case connect.CodeInternal, connect.CodeUnknown:
		return slog.LevelError
	case connect.CodeUnavailable:
		return slog.LevelWarn
	default:
		return slog.LevelDebug
	}
}

// publicError returns what the caller may see of an error, or nil for nil.
func publicError(err error) error {
	if err == nil {
		return nil
	}
	if _, refused := errors.AsType[*fault.Error](err); !refused {
		// Connect's own errors, such as a request that is too large. Those of a call that we made
		// to another server are private: they can name its address.
		if own, ok := errors.AsType[*connect.Error](err); ok && !own.IsRemote() && severity(own) == slog.LevelDebug {
			return own
		}
		if errors.Is(err, context.Canceled) {
			return connect.NewError(connect.CodeCanceled, "the call was canceled")
		}
		if errors.Is(err, context.DeadlineExceeded) {
			return connect.NewError(connect.CodeDeadlineExceeded, "the call ran out of time")
		}
	}

	refusal := fault.From(err)
	code, ok := connectCodes[refusal.Code]
	if !ok {
		return connect.NewError(connect.CodeInternal, refusal.Message)
	}
	public := connect.NewError(code, refusal.Message)
	if problems, ok := errors.AsType[manifest.Problems](err); ok {
		// The message has every problem too, so a detail that cannot be encoded is left out.
		detail, _ := connectproto.NewErrorDetail(&v1.ManifestProblems{Problems: each(problems, problemMessage)})
		public = public.WithDetail(detail)
	}
	if failure, ok := errors.AsType[*policyrunner.Error](refusal); ok {
		detail, _ := connectproto.NewErrorDetail(moduleProblem(failure))
		public = public.WithDetail(detail)
	}
	return public
}
