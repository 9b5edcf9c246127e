package studioapi

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"

	"connectrpc.com/connect/v2"
	"connectrpc.com/connect/v2/connecthttp"
	"connectrpc.com/connect/v2/connectproto"
	"github.com/go-chi/chi/v5"

	"github.com/seatline/seatline/gen/seatline/v1/seatlinev1connect"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/owners"
	"github.com/seatline/seatline/internal/store/secret"
)

// What one owner may do, with all of their tokens together. A package of a policy is the largest request.
const (
	ownerCallsPerSecond, ownerCallBurst = 20, 60
	maxPackageRequestBytes              = 6 << 20
)

type ownerKey struct{}

// owner returns the caller. It panics outside a call that authenticateOwner has let in.
func owner(ctx context.Context) owners.Owner { return ctx.Value(ownerKey{}).(owners.Owner) }

// mountOwners serves OwnerService apart from the studio's services, so that neither's credential can reach the other.
func mountOwners(r chi.Router, d Deps) {
	server := connect.NewServer(reportErrors(d.Log), authenticateOwner(d))
	seatlinev1connect.RegisterOwnerServiceHandler(server, ownerService{d.Owners})
	connecthttp.Mount(routes{r.With(anyOrigin)}, server,
		connecthttp.WithCodecs(connectproto.NewBinaryCodec(), newStrictJSON()),
		connecthttp.WithConditionalOptions(func(spec connect.Spec) []connecthttp.Option {
			if spec.Procedure == seatlinev1connect.OwnerServiceImportPolicyProcedure {
				return []connecthttp.Option{connecthttp.WithReadMaxBytes(maxPackageRequestBytes)}
			}
			return sizeLimit(spec)
		}))
}

// anyOrigin lets any page call. That is safe because no cookie counts here: a page must hold the token itself.
func anyOrigin(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		if r.Method != http.MethodOptions {
			next.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Access-Control-Allow-Methods", "GET, POST")
		w.Header().Set("Access-Control-Allow-Headers", "Authorization, Content-Type, Connect-Protocol-Version, Connect-Timeout-Ms, X-User-Agent")
		w.Header().Set("Access-Control-Max-Age", "7200")
		w.WriteHeader(http.StatusNoContent)
	})
}

func authenticateOwner(d Deps) connect.ServerInterceptor {
	return func(next connect.ServerFunc) connect.ServerFunc {
		return func(ctx context.Context, spec connect.Spec, stream connect.ServerStream) (err error) {
			call, _ := connect.CallInfoForServerContext(ctx)
			token, _ := bearer(call.RequestHeader().Get("Authorization"))
			var caller owners.Owner
			switch kind, _, _, _ := secret.Parse(token); kind {
			case secret.OwnerToken:
				caller, err = d.SignIn.Authenticate(ctx, token)
			case secret.HumanToken:
				caller, err = d.Owners.AuthenticateSeat(ctx, token)
			default:
				err = fault.New(fault.BadToken, "send an owner token or a human token in the header Authorization: Bearer TOKEN; "+
					"a studio's backend gets one from SignInService.CreateOwnerToken")
			}
			if err != nil {
				return err
			}
			bucket := fmt.Sprintf("owner/%s/%s/%x", caller.Tenant.Studio, caller.Tenant.Env, sha256.Sum256([]byte(caller.ID)))
			if ok, retryAfter := d.Ephemeral.Allow(ctx, bucket, ownerCallsPerSecond, ownerCallBurst); !ok {
				return fault.New(fault.RateLimited, "the limit is %d calls a second with a burst of %d; the next is allowed in %d ms",
					ownerCallsPerSecond, ownerCallBurst, retryAfter.Milliseconds()+1)
			}
			return next(context.WithValue(ctx, ownerKey{}, caller), spec, stream)
		}
	}
}
