package main

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/alecthomas/kong"

	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/tenants"
)

type tenantCmd struct {
	Create tenantCreateCmd `cmd:"" help:"Create a studio, and print its test and live keys."`
}

type tenantCreateCmd struct {
	Slug        string `arg:"" help:"The studio's name in URLs: lower-case letters, digits and hyphens."`
	Name        string `help:"The studio's name for people. Default: the slug."`
	DatabaseURL string `name:"database-url" env:"SEATLINE_DATABASE_URL" required:"" placeholder:"URL" help:"The service's PostgreSQL database. It is migrated first."`
	JSON        bool   `name:"json" help:"Print one line of JSON."`
}

func (c *tenantCreateCmd) Run(ctx context.Context, command *kong.Context) error {
	if err := store.Migrate(ctx, c.DatabaseURL); err != nil {
		return err
	}
	st, err := store.Open(ctx, c.DatabaseURL)
	if err != nil {
		return err
	}
	defer st.Close()
	studio, keys, err := tenants.New(st).CreateStudio(ctx, c.Slug, c.Name)
	if err != nil {
		return err
	}

	if c.JSON {
		return json.NewEncoder(command.Stdout).Encode(map[string]string{
			"id": studio.ID, "slug": studio.Slug, "name": studio.Name, "testKey": keys.Test, "liveKey": keys.Live,
		})
	}
	_, err = fmt.Fprintf(command.Stdout,
		"Created the studio %s (%s).\n\n  test key  %s\n  live key  %s\n\nKeep the keys now: they cannot be shown again.\n",
		studio.Slug, studio.ID, keys.Test, keys.Live)
	return err
}
