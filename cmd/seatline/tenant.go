package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"

	"github.com/alecthomas/kong"

	"github.com/seatline/seatline/internal/operators"
	"github.com/seatline/seatline/internal/service"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/tenants"
	"github.com/seatline/seatline/web/console"
)

type tenantCmd struct {
	Create tenantCreateCmd `cmd:"" help:"Create a studio, and print its keys and its first admin's invitation."`
	Invite tenantInviteCmd `cmd:"" help:"Invite an admin to a studio's console, as when it has lost its last one."`
}

type tenantFlags struct {
	DatabaseURL string   `name:"database-url" env:"SEATLINE_DATABASE_URL" required:"" placeholder:"URL" help:"The service's PostgreSQL database. It is migrated first."`
	ConsoleURL  *url.URL `name:"console-url" env:"SEATLINE_CONSOLE_URL" placeholder:"URL" help:"The console's address. Without it, an invitation is printed as a path."`
	JSON        bool     `name:"json" help:"Print one line of JSON."`
}

// open checks all that it can first, so that a mistake leaves nothing half made.
func (f tenantFlags) open(ctx context.Context, admin string) (*store.Store, error) {
	if err := operators.CheckName(admin); err != nil {
		return nil, fmt.Errorf("the admin's name: %w", err)
	}
	if f.ConsoleURL != nil {
		if err := service.CheckOrigin(f.ConsoleURL); err != nil {
			return nil, fmt.Errorf("--console-url: %w", err)
		}
	}
	return service.OpenStore(ctx, f.DatabaseURL)
}

// invite returns the link, and a paragraph that gives it.
func (f tenantFlags) invite(ctx context.Context, st *store.Store, studio, slug, name string) (link, text string, err error) {
	invitation, err := (&operators.Service{Store: st}).Rescue(ctx, studio, name)
	origin, where := "", " at the console's address"
	if f.ConsoleURL != nil {
		origin, where = f.ConsoleURL.String(), ""
	}
	link = console.InvitationURL(origin, slug, invitation)
	return link, fmt.Sprintf("To join the console as the %s %q, open this%s, once and within 7 days:\n\n  %s\n", invitation.Role, name, where, link), err
}

type tenantCreateCmd struct {
	Slug  string `arg:"" help:"The studio's name in URLs: lower-case letters, digits and hyphens."`
	Name  string `help:"The studio's name for people. Default: the slug."`
	Admin string `default:"admin" placeholder:"NAME" help:"Its first admin's name or email address (${default})."`

	Flags tenantFlags `embed:""`
}

func (c *tenantCreateCmd) Run(ctx context.Context, command *kong.Context) error {
	st, err := c.Flags.open(ctx, c.Admin)
	if err != nil {
		return err
	}
	defer st.Close()
	studio, keys, err := tenants.New(st).CreateStudio(ctx, c.Slug, c.Name)
	if err != nil {
		return err
	}
	link, text, err := c.Flags.invite(ctx, st, studio.ID, studio.Slug, c.Admin)
	if err != nil {
		return fmt.Errorf("the studio was made, but not its invitation; run `seatline tenant invite`, and create keys in the console: %w", err)
	}

	if c.Flags.JSON {
		return json.NewEncoder(command.Stdout).Encode(map[string]string{
			"id": studio.ID, "slug": studio.Slug, "name": studio.Name, "testKey": keys.Test, "liveKey": keys.Live, "invitation": link,
		})
	}
	_, err = fmt.Fprintf(command.Stdout,
		"Created the studio %s (%s).\n\n  test key  %s\n  live key  %s\n\nKeep the keys now: they cannot be shown again.\n\n%s",
		studio.Slug, studio.ID, keys.Test, keys.Live, text)
	return err
}

type tenantInviteCmd struct {
	Slug string `arg:"" help:"The studio."`
	Name string `arg:"" help:"A new admin's name, or a member's. A member keeps their role, and gets a new way to sign in."`

	Flags tenantFlags `embed:""`
}

func (c *tenantInviteCmd) Run(ctx context.Context, command *kong.Context) error {
	st, err := c.Flags.open(ctx, c.Name)
	if err != nil {
		return err
	}
	defer st.Close()
	site, err := tenants.New(st).Locate(ctx, c.Slug)
	if err != nil {
		return err
	}
	link, text, err := c.Flags.invite(ctx, st, site.Tenant.Studio, site.Slug, c.Name)
	if err != nil {
		return err
	}
	if c.Flags.JSON {
		return json.NewEncoder(command.Stdout).Encode(map[string]string{"invitation": link})
	}
	_, err = fmt.Fprint(command.Stdout, text)
	return err
}
