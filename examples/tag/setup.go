package tag

import (
	"context"
	"fmt"

	"github.com/seatline/seatline/examples/tag/watch"
	seatlinev1 "github.com/seatline/seatline/gen/seatline/v1"
	"github.com/seatline/seatline/sdk/go/game"
)

const demoOwner, demoName = "demo", "Demo"

// Demo is the commander that the example seats.
type Demo struct {
	// Owner and Commander are ids, for [HostConfig].
	Owner, Commander string
	// MCPURL is where the commander's agent connects.
	MCPURL string
}

// Setup publishes Tag's manifest and renderer, and finds or creates the commander "Demo" of the owner "demo".
// It is safe to repeat, and leaves the commander's token alone.
func Setup(ctx context.Context, client *game.Client) (Demo, error) {
	renderer, err := watch.Renderer()
	if err == nil {
		_, err = client.PublishWithRenderer(ctx, Manifest, renderer)
	}
	if err != nil {
		return Demo{}, err
	}
	commander, err := demoCommander(ctx, client)
	if err != nil {
		return Demo{}, fmt.Errorf("set up the demo commander: %w", err)
	}
	return Demo{Owner: demoOwner, Commander: commander.GetId(), MCPURL: commander.GetMcpUrl()}, nil
}

func demoCommander(ctx context.Context, client *game.Client) (*seatlinev1.Commander, error) {
	for req := (&seatlinev1.ListCommandersRequest{Game: GameID, Owner: demoOwner}); ; {
		page, err := client.Commanders.ListCommanders(ctx, req)
		if err != nil {
			return nil, err
		}
		for _, commander := range page.GetCommanders() {
			if commander.GetName() == demoName {
				return commander, nil
			}
		}
		if req.PageToken = page.GetNextPageToken(); req.PageToken == "" {
			break
		}
	}
	created, err := client.Commanders.CreateCommander(ctx, &seatlinev1.CreateCommanderRequest{
		Game: GameID, Owner: demoOwner, Name: demoName, Roles: []string{string(RolePlayer)},
	})
	return created.GetCommander(), err
}
