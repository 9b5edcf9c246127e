package studioapi

import (
	"context"
	"strings"

	"connectrpc.com/connect/v2"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/tenants"
)

type authenticator interface {
	Authenticate(ctx context.Context, key string) (tenants.Principal, error)
}

type principalKey struct{}

// principal returns the caller. It panics outside a call that authenticate has let in.
func principal(ctx context.Context) tenants.Principal {
	return ctx.Value(principalKey{}).(tenants.Principal)
}

// authenticate refuses a call without a working studio key, before its body is read.
func authenticate(keys authenticator) connect.ServerInterceptor {
	return func(next connect.ServerFunc) connect.ServerFunc {
		return func(ctx context.Context, spec connect.Spec, stream connect.ServerStream) error {
			call, _ := connect.CallInfoForServerContext(ctx)
			key, err := bearer(call.RequestHeader().Get("Authorization"))
			if err != nil {
				return err
			}
			caller, err := keys.Authenticate(ctx, key)
			if err != nil {
				return err
			}
			return next(context.WithValue(ctx, principalKey{}, caller), spec, stream)
		}
	}
}

// bearer returns the secret in an Authorization header.
func bearer(header string) (string, error) {
	scheme, key, _ := strings.Cut(header, " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return "", fault.New(fault.BadToken, "send a studio key in the header Authorization: Bearer KEY")
	}
	return strings.TrimSpace(key), nil
}
