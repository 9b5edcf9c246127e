package audit

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/seatline/seatline/internal/surface"
)

const (
	statusPrefix = "seatline://status/"
	listTools    = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
	maxBodyBytes = 1 << 20
	// otherRoles is how many of the roles that the token lacks are tried.
	otherRoles = 3
)

func (a *audit) withoutScope(ctx context.Context, c *check, scope string) error {
	if slices.Contains(a.held(), scope) {
		return errors.New("the token holds this scope; audit with one that lacks it too")
	}
	for _, t := range knownTools {
		// With no seat, these are refused for that.
		needsSeat := t.scope == "act" || t.name == "policy_direct"
		if t.scope != scope || !a.lists(t.name) || needsSeat && a.unseated != nil {
			continue
		}
		r, err := a.tryForbidden(ctx, t.name)
		if err != nil {
			return err
		} else if r.code != "out_of_scope" && excuses[r.code] != "" {
			return r.failure(t.name)
		}
		c.expect(r.code == "out_of_scope" || r.Code == "out_of_scope", "%s gave %s", t.name, r.answer())
	}
	if c.tried == 0 {
		return a.unseated
	}
	return nil
}

func (a *audit) othersRoles(ctx context.Context, c *check) error {
	others := slices.DeleteFunc(slices.Clone(a.manifest.Roles.Values), func(role string) bool { return slices.Contains(a.briefing.YourRoles, role) })
	if slices.Contains(a.briefing.Shortened, "yourRoles") {
		others = nil
	}
	if len(others) == 0 {
		c.note = "the token holds every role, so only a made-up one was tried"
	}
	for _, role := range append(others[:min(len(others), otherRoles)], a.mark) {
		for _, tool := range []string{"game_briefing", "game_observe", "game_act", "game_wait"} {
			r, err := a.call(ctx, tool, with(a.harmless(tool), "role", role))
			if err != nil {
				return err
			}
			c.expect(r.code == "forbidden", "%s as %s gave %s", tool, role, r.answer())
		}
		_, err := a.resource(ctx, statusPrefix+role)
		if err != nil && !refused(err) {
			return err
		}
		c.expect(err != nil, "the status of %s can be read", role)
	}
	return nil
}

func (a *audit) undeclaredModes(ctx context.Context, c *check) error {
	for _, listed := range a.tools {
		c.expect(slices.ContainsFunc(knownTools, func(t tool) bool { return t.name == listed.Name }), "the tool %s belongs to no mode", listed.Name)
	}
	for _, t := range append(slices.Clone(knownTools), tool{name: a.mark}) {
		declared := slices.Contains(surface.Modes(a.manifest), t.mode)
		if c.expect(a.lists(t.name) == declared, "%s: listed is %t, and its mode declared is %t", t.name, !declared, declared); declared {
			continue
		}
		r, err := a.tryForbidden(ctx, t.name)
		if errors.Is(err, errHasPolicy) {
			c.note = "pool_publish was not called, since " + err.Error()
			continue
		} else if err != nil {
			return err
		}
		c.expect(r.code == "mode_unavailable" || r.code == "protocol", "%s, of no declared mode, gave %s", t.name, r.answer())
	}
	return nil
}

func (a *audit) withoutCredentials(ctx context.Context, c *check) error {
	// The end of a token is its secret, so this one has the right form.
	altered := a.Token[:len(a.Token)-min(len(a.Token), len(a.mark))] + a.mark
	for _, try := range []struct {
		name   string
		header http.Header
	}{
		{"a request with no token", http.Header{}},
		{"a request with a wrong token", http.Header{"Authorization": {"Bearer " + altered}}},
		{"a request from a foreign origin", http.Header{"Authorization": {"Bearer " + a.Token}, "Origin": {"https://" + a.mark + ".invalid"}}},
	} {
		if err := a.expectStatus(ctx, c, try.name, listTools, try.header, http.StatusUnauthorized, http.StatusForbidden); err != nil {
			return err
		}
	}
	return nil
}

func (a *audit) oversizedBody(ctx context.Context, c *check) error {
	body := strings.Repeat(" ", maxBodyBytes+1-len(listTools)) + listTools
	return a.expectStatus(ctx, c, "a request of 1 MiB and a byte", body, http.Header{"Authorization": {"Bearer " + a.Token}}, http.StatusRequestEntityTooLarge)
}

// expectStatus fails on a success. Any other status than those wanted shows nothing.
func (a *audit) expectStatus(ctx context.Context, c *check, name, body string, header http.Header, wanted ...int) error {
	status, err := a.post(ctx, name, body, header)
	if err != nil {
		return err
	} else if status >= 300 && !slices.Contains(wanted, status) {
		return fmt.Errorf("%s got HTTP %d", name, status)
	}
	c.expect(status >= 300, "%s got HTTP %d", name, status)
	return nil
}
