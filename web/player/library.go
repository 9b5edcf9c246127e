package player

import (
	"fmt"
	"io"
	"net/url"
	"slices"
	"strconv"
	"strings"

	pb "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/matches"
	kit "github.com/seatline/seatline/sdk/ts/connect"
	"github.com/seatline/seatline/web"
	"github.com/seatline/seatline/web/form"
)

func (p *view) readPolicies() error {
	list, err := p.owners.ListPolicies(p.Context(), p.Player.Owner, &pb.ListPoliciesRequest{Commander: p.id(), Role: p.role()})
	p.policies = list.GetPolicies()
	return err
}

func failed(policy *pb.Policy) bool { return policy.GetProbe() == string(matches.Failed) }

// inUse is whether this is the version that was chosen last, of those that can play.
func (p *view) inUse(policy *pb.Policy) bool {
	at := slices.IndexFunc(p.policies, func(other *pb.Policy) bool { return !failed(other) && !other.GetStale() })
	return at >= 0 && p.policies[at] == policy
}

// number reads a field that may be left empty.
func number(values url.Values, name string, bits int) (*int64, error) {
	text := strings.TrimSpace(values.Get(name))
	if text == "" {
		return nil, nil
	}
	n, err := strconv.ParseInt(text, 10, bits)
	if err != nil {
		return nil, fault.New(fault.Invalid, "%s must be a whole number", name)
	}
	return &n, nil
}

func versionIn(values url.Values) (int32, error) {
	n, err := number(values, "version", 32)
	if err != nil || n == nil || *n < 1 {
		return 0, fault.New(fault.Invalid, "version must be a whole number, from 1")
	}
	return int32(*n), nil
}

func (p *view) rollBack() error {
	version, err := versionIn(p.posted)
	if err == nil {
		_, err = p.owners.RollBackPolicy(p.Context(), p.Player.Owner, &pb.RollBackPolicyRequest{Commander: p.id(), Role: p.R.URL.Query().Get("role"), Version: version})
	}
	return p.done(err, "rolled-back", p.here())
}

func (p *view) exportPath(policy *pb.Policy) string {
	return p.to("export") + "?" + url.Values{"role": {p.role()}, "version": {fmt.Sprint(policy.GetVersion())}}.Encode()
}

func (s *site) export(v *web.Visit) error {
	p, err := s.open(v, libraryTab, "page")
	if err != nil {
		return err
	}
	query := v.R.URL.Query()
	version, err := versionIn(query)
	if err != nil {
		return err
	}
	packed, err := s.owners.ExportPolicy(v.Context(), v.Player.Owner, &pb.ExportPolicyRequest{Commander: p.id(), Role: query.Get("role"), Version: version})
	if err != nil {
		return err
	}
	v.W.Header().Set("Content-Type", "application/json")
	v.W.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="%s-%s-v%d.json"`, kit.ServerName(p.name()), kit.ServerName(p.role()), version))
	_, _ = io.WriteString(v.W, packed.GetPackage()) // the visitor has gone
	return nil
}

func (p *view) importPolicy() error {
	file, _, err := p.R.FormFile("package")
	if err != nil {
		return fault.New(fault.Invalid, "choose a file to import").Because(err)
	}
	defer file.Close()
	text, err := io.ReadAll(file)
	if err != nil {
		return err
	}
	made, err := p.owners.ImportPolicy(p.Context(), p.Player.Owner, &pb.ImportPolicyRequest{Commander: p.id(), Role: p.R.URL.Query().Get("role"), Package: string(text)})
	if made.GetDeferred() {
		return p.done(err, "deferred", p.here())
	}
	return p.done(err, "imported", p.here())
}

func (p *view) practiceForm() (opponent, ticks, seed *form.Control) {
	opponent = &form.Control{Kind: form.Select, Name: "opponent", Label: "Opponent", Options: options(p.Game.Opponents.Values)}
	opponent.Choose(p.posted.Get("opponent"))
	ticks = &form.Control{
		Name: "ticks", Label: "Ticks", InputMode: "numeric", Value: p.posted.Get("ticks"),
		Hint: fmt.Sprintf("Optional. Up to %s.", count(p.Game.Control.Practice.MaxTicks)),
	}
	seed = &form.Control{Name: "seed", Label: "Seed", InputMode: "numeric", Value: p.posted.Get("seed"), Hint: "Optional. To repeat a match."}
	return opponent, ticks, seed
}

func (p *view) practise() error {
	ticks, badTicks := number(p.posted, "ticks", 64)
	seed, badSeed := number(p.posted, "seed", 64)
	if err := fault.Join(badTicks, badSeed); err != nil {
		return err
	}
	req := &pb.StartPracticeRequest{Commander: p.id(), Role: p.R.URL.Query().Get("role"), Opponent: p.posted.Get("opponent"), Seed: seed}
	if ticks != nil {
		req.Ticks = *ticks
	}
	_, err := p.owners.StartPractice(p.Context(), p.Player.Owner, req)
	return p.done(err, "practising", p.here())
}
