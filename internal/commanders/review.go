package commanders

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/matches"
	"github.com/seatline/seatline/internal/policyrunner"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// Review returns a request that waits, with the code that it is about.
func (s *Service) Review(ctx context.Context, t store.Tenant, r Request) (*pb.Approval, error) {
	row, p, err := r.read(ctx, s.Store.For(t))
	if err != nil {
		return nil, err
	}
	policy := p.Policy
	if row.Kind != matches.DeployApproval {
		kept, err := s.Store.For(t).GetPolicy(ctx, db.GetPolicyParams{Commander: r.Commander, Role: row.Role, PolicyVersion: row.Version})
		if err != nil {
			return nil, noSuchVersion(err)
		}
		policy = matches.SavedPolicy{Program: policyrunner.Program{Runtime: kept.Runtime, Code: kept.Code}, Source: kept.Source, Foreign: kept.Imported}
	}
	files, err := filesOf(policy)
	return &pb.Approval{
		Id: row.ID, Role: row.Role, Kind: row.Kind, Version: row.Version, Status: row.Status, Files: files, CreatedAt: timestamppb.New(row.CreatedAt),
	}, err
}

// filesOf is a policy as its author wrote it. An import's own account of its source is not trusted: it shows what would run.
func filesOf(p matches.SavedPolicy) (files []*pb.SourceFile, err error) {
	add := func(name, text string) {
		if text != "" {
			files = append(files, &pb.SourceFile{Name: name, Text: strings.ToValidUTF8(text, "\uFFFD")})
		}
	}
	var artifact policyrunner.Artifact
	switch {
	case p.Program.Runtime == "wasm":
		add("policy.wasm", fmt.Sprintf("A WebAssembly module of %d bytes, which has no source to show.\nSHA-256: %x", len(p.Program.Code), sha256.Sum256(p.Program.Code)))
	case p.Foreign:
		add("imported.js", string(p.Program.Code))
	default:
		err = json.Unmarshal(p.Source, &artifact)
	}
	add("the game's starter", artifact.From)
	add("knobs.json", string(artifact.Knobs))
	add("the game's files that it includes", strings.Join(artifact.Include, "\n"))
	add("policy.js", artifact.Code)
	add(artifact.Entry, artifact.Modules[artifact.Entry])
	for _, name := range slices.Sorted(maps.Keys(artifact.Modules)) {
		if name != artifact.Entry {
			add(name, artifact.Modules[name])
		}
	}
	return files, err
}
