package chess

import (
	"slices"

	laws "github.com/corentings/chess/v2"
)

const (
	mate     = 100_000
	maxDepth = 8
)

// worth is in hundredths of a pawn.
var worth = [...]int{laws.Pawn: 100, laws.Knight: 310, laws.Bishop: 320, laws.Rook: 500, laws.Queen: 900}

// search is alpha-beta, deepened until its nodes run out. Counting nodes and not time gives the same move on any machine.
type search struct {
	nodes int
	seen  map[string]bool
}

func (s *search) best(position *laws.Position, moves []laws.Move) laws.Move {
	order(position, moves)
	for depth := 1; depth <= maxDepth; depth++ {
		alpha := -2 * mate
		for i, move := range moves {
			next, score := position.Update(&move), 0
			if !s.seen[repetitionKey(next)] {
				score = -s.value(next, move.HasTag(laws.Check), depth-1, -2*mate, -alpha)
			}
			if s.nodes < 0 {
				return moves[0]
			}
			if score > alpha {
				alpha = score
				copy(moves[1:], moves[:i])
				moves[0] = move
			}
		}
		if alpha > mate/2 {
			break
		}
	}
	return moves[0]
}

// value is for the side to move. Past the last ply it follows captures and checks' answers until the position is quiet.
func (s *search) value(position *laws.Position, checked bool, depth, alpha, beta int) int {
	if s.nodes--; s.nodes < 0 {
		return 0
	}
	mayStand := depth <= 0 && !checked
	if mayStand {
		if alpha = max(alpha, evaluate(position)); alpha >= beta {
			return alpha
		}
	}
	moves := position.ValidMoves()
	if len(moves) == 0 && checked {
		return -mate - depth
	} else if len(moves) == 0 {
		return 0
	}
	order(position, moves)
	for _, move := range moves {
		if alpha >= beta || mayStand && gain(position, move) == 0 {
			break
		}
		alpha = max(alpha, -s.value(position.Update(&move), move.HasTag(laws.Check), depth-1, -beta, -alpha))
	}
	return alpha
}

// gain is 0 for a quiet move, and highest where a small piece takes a large one.
func gain(position *laws.Position, move laws.Move) int {
	board := position.Board()
	won := worth[board.Piece(move.S2()).Type()] + worth[move.Promo()]
	if won == 0 {
		return 0
	}
	return 10*won - worth[board.Piece(move.S1()).Type()]
}

func order(position *laws.Position, moves []laws.Move) {
	slices.SortStableFunc(moves, func(a, b laws.Move) int { return gain(position, b) - gain(position, a) })
}

// evaluate is for the side to move: material, pieces in the centre, pawns far up, and kings that hide until the ending.
func evaluate(position *laws.Position) int {
	var score, officers [laws.Black + 1]int
	var kings [laws.Black + 1]laws.Square
	for square := laws.A1; square <= laws.H8; square++ {
		piece := position.Board().Piece(square)
		if piece == laws.NoPiece {
			continue
		}
		side, kind, advance := piece.Color(), piece.Type(), int(square.Rank())
		if side == laws.Black {
			advance = 7 - advance
		}
		switch score[side] += worth[kind]; kind {
		case laws.King:
			kings[side] = square
		case laws.Pawn:
			score[side] += advance*advance + 3*centrality(square)
		case laws.Knight, laws.Bishop:
			score[side] += 6 * centrality(square)
			fallthrough
		default:
			officers[side] += worth[kind]
		}
	}
	apart := distance(int(kings[laws.White].File()), int(kings[laws.Black].File())) +
		distance(int(kings[laws.White].Rank()), int(kings[laws.Black].Rank()))
	for _, side := range []laws.Color{laws.White, laws.Black} {
		if officers[side.Other()] > 1300 {
			score[side] -= 12 * centrality(kings[side])
		} else {
			score[side] += 8 * centrality(kings[side])
		}
		if officers[side.Other()] == 0 && officers[side] > 0 {
			score[side] -= 10*apart + 12*centrality(kings[side.Other()]) // a mate needs the king's help, and an edge
		}
	}
	return score[position.Turn()] - score[position.Turn().Other()]
}

// centrality is 0 in a corner and 6 in the middle.
func centrality(square laws.Square) int {
	file, rank := int(square.File()), int(square.Rank())
	return min(file, 7-file) + min(rank, 7-rank)
}

func distance(a, b int) int { return max(a-b, b-a) }
