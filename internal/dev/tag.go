package dev

import (
	"context"
	"net/http"

	"github.com/seatline/seatline/examples/tag"
)

func startTag(ctx context.Context, on stage) (demo, error) {
	made, err := tag.Setup(ctx, on.client)
	if err != nil {
		return demo{}, err
	}
	host := tag.NewHost(on.client, tag.HostConfig{Owner: made.Owner, Commander: made.Commander, Log: on.log})
	on.pages.Handle("/watch/", http.StripPrefix("/watch", host.Handler()))
	on.pages.Handle("/{$}", http.RedirectHandler("/watch/", http.StatusFound))
	on.parts.start(host.Run)
	info := Info{MCPURL: made.MCPURL, WatchURL: on.origin.String() + "/watch/", Game: tag.GameID, Title: "Tag"}
	return demo{info, made.Commander, host.Ready()}, nil
}
