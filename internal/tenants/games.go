package tenants

import (
	"context"
	"time"

	"github.com/seatline/seatline/internal/fault"
	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
)

// These can reach an agent, so they quote nothing.
var (
	errNoGame    = fault.New(fault.NotFound, "there is no such game; RegisterManifest makes one")
	errNoVersion = fault.New(fault.NotFound, "the game has no such version; ListVersions shows those that are registered")
)

// Game is a game as one environment sees it.
type Game struct {
	ID string
	// Title is that of the Latest version, the last to be registered.
	Title, Latest string
	// Promoted is empty until the environment promotes a version.
	Promoted  string
	CreatedAt time.Time
}

func gameOf(row db.GetGameRow) Game {
	game := Game{ID: row.ID, Title: row.Title, Latest: row.LatestVersion, CreatedAt: row.CreatedAt}
	if row.PromotedVersion != nil {
		game.Promoted = *row.PromotedVersion
	}
	return game
}

// Game returns one of a studio's games.
func (s *Service) Game(ctx context.Context, t store.Tenant, game string) (Game, error) {
	return getGame(ctx, s.store.For(t), game)
}

func getGame(ctx context.Context, q *db.Queries, game string) (Game, error) {
	row, err := q.GetGame(ctx, game)
	if store.IsNotFound(err) {
		return Game{}, errNoGame
	}
	return gameOf(row), err
}

// ListGames returns a studio's games in order of ID, which is the cursor.
func (s *Service) ListGames(ctx context.Context, t store.Tenant, page Page) ([]Game, error) {
	rows, err := s.store.For(t).ListGames(ctx, db.ListGamesParams{After: page.After, PageSize: page.Size})
	return convert(rows, func(row db.ListGamesRow) Game { return gameOf(db.GetGameRow(row)) }), err
}

// unlessNoGame returns a refusal about part of a game, or the plainer one if the game is missing.
func unlessNoGame(ctx context.Context, q *db.Queries, game string, refusal error) error {
	if _, err := getGame(ctx, q, game); err != nil {
		return err
	}
	return refusal
}
