package lobby

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/commanders"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/store/secret"
)

const (
	minDelaySeconds, maxDelaySeconds = 180, 3600
	maxGrants                        = 1000
	// keptViewChunks is how many stay once they are older than every delay, for a stream that has fallen behind.
	keptViewChunks = 30
)

// GrantSpectator lets someone watch an open match, and returns the grant's id and token.
func (s *Service) GrantSpectator(ctx context.Context, t store.Tenant, req *pb.GrantSpectatorRequest) (id, token string, err error) {
	row, m, err := s.find(ctx, t, req.GetMatch())
	if err != nil {
		return "", "", err
	}
	shape, err := decodeShape(row.Shape)
	if err != nil {
		return "", "", err
	}
	grant := db.GrantSpectatorParams{Match: row.ID, Spectator: store.NewID("spec"), Team: req.GetTeam()}
	token, grant.Digest = secret.New(secret.SpectatorToken, t)
	var audience error
	if req.GetPublic() {
		grant.Delay, grant.WaitsForEnd = cmp.Or(req.GetDelaySeconds(), minDelaySeconds), row.Clock == Lockstep && !req.GetNothingHidden()
		audience = fault.Join(demand(req.GetOwner() == "", "a public stream has no owner"),
			demand(grant.Delay >= minDelaySeconds && grant.Delay <= maxDelaySeconds, "delaySeconds must be %d to %d", minDelaySeconds, maxDelaySeconds),
			demand(!grant.WaitsForEnd || shape.GetPersistent() == nil, "a persistent lockstep match has no end to wait for; a public stream of it needs nothingHidden"))
	} else {
		audience = fault.Join(commanders.CheckOwner("owner, unless public is set,", req.GetOwner()),
			demand(req.GetDelaySeconds() == 0 && !req.GetNothingHidden(), "delaySeconds and nothingHidden need public"))
	}
	if err := fault.Join(audience,
		demand(req.GetObserver() == (req.GetTeam() == ""), "give either team or observer"),
		demand(req.GetTeam() == "" || slices.Contains(shape.GetTeams(), req.GetTeam()), "team must be one of: %s", strings.Join(shape.GetTeams(), ", ")),
		demand(!req.GetObserver() || m.Observer != nil, "the manifest declares no observer")); err != nil {
		return "", "", err
	}
	err = s.change(ctx, t, row.ID, func(q *db.Queries, _ *manifest.Manifest) error {
		if granted, err := q.ListSpectators(ctx, row.ID); err != nil || len(granted) >= maxGrants {
			return cmp.Or(err, error(fault.New(fault.QuotaExceeded, "a match can have %d grants; a public one serves any number of readers", maxGrants)))
		}
		if err := q.GrantSpectator(ctx, grant); err != nil || req.GetPublic() {
			return err
		}
		return q.AddSight(ctx, db.AddSightParams{Match: row.ID, Owner: req.GetOwner(), Team: req.GetTeam()})
	})
	if err != nil {
		return "", "", err
	}
	return grant.Spectator, token, nil
}

// RevokeSpectator ends a grant, also after its match has ended.
func (s *Service) RevokeSpectator(ctx context.Context, t store.Tenant, match, id string) error {
	deleted, err := s.Store.For(t).RevokeSpectator(ctx, db.RevokeSpectatorParams{Match: match, Spectator: id})
	if err != nil || deleted == 0 {
		return cmp.Or(err, error(fault.New(fault.NotFound, "this key's environment has no such grant for that match")))
	}
	// The grant is gone either way. This only spares the game a view that nobody reads.
	_ = s.change(ctx, t, match, func(*db.Queries, *manifest.Manifest) error { return nil })
	return nil
}

func (h Holding) saveViews(ctx context.Context, q *db.Queries, c matches.Checkpoint) error {
	for team, shots := range c.Views {
		data, err := json.Marshal(shots)
		if err != nil {
			return err
		}
		if err := cmp.Or(q.SaveViewChunk(ctx, db.SaveViewChunkParams{Match: h.Match, Team: team, First: shots[0].Serial, Shots: data}),
			q.PruneViewChunks(ctx, db.PruneViewChunksParams{Match: h.Match, Team: team, Keep: keptViewChunks})); err != nil {
			return err
		}
	}
	return nil
}
