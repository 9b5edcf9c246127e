package tag

import "math/rand/v2"

const (
	width, height = 25, 15
	sightRadius   = 6
	wallPairs     = 11
)

type cell struct{ x, y int }

func (c cell) plus(d cell) cell { return cell{c.x + d.x, c.y + d.y} }
func (c cell) inside() bool     { return c.x >= 0 && c.x < width && c.y >= 0 && c.y < height }

// opposite is the cell's image when the arena is turned half a circle.
func (c cell) opposite() cell { return cell{width - 1 - c.x, height - 1 - c.y} }

var (
	redStart   = cell{1, height / 2}
	directions = [4]cell{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}
)

// arena is a match's walls, with the distances round them.
type arena struct {
	walls  [height][width]bool
	fields map[cell]*[height][width]int16
}

// newArena lays straight walls in opposite pairs. No wall touches another or the edge, so every
// cell can be reached and every wall can be run round.
func newArena(rng *rand.Rand) *arena {
	a := &arena{fields: map[cell]*[height][width]int16{}}
	for laid, tries := 0, 0; laid < wallPairs && tries < 500; tries++ {
		wall := []cell{{rng.IntN(width), rng.IntN(height)}}
		for along, length := directions[rng.IntN(2)], 2+rng.IntN(4); len(wall) < length; {
			wall = append(wall, wall[len(wall)-1].plus(along))
		}
		if a.fits(wall) {
			laid++
			for _, c := range wall {
				a.walls[c.y][c.x], a.walls[c.opposite().y][c.opposite().x] = true, true
			}
		}
	}
	return a
}

func (a *arena) fits(wall []cell) bool {
	for _, c := range wall {
		if c == redStart || c == redStart.opposite() {
			return false
		}
		for i := range 9 {
			if !a.open(c.plus(cell{i%3 - 1, i/3 - 1})) {
				return false
			}
		}
		for _, other := range wall {
			if image := other.opposite(); abs(image.x-c.x) <= 1 && abs(image.y-c.y) <= 1 {
				return false
			}
		}
	}
	return true
}

func (a *arena) open(c cell) bool { return c.inside() && !a.walls[c.y][c.x] }

// steps is the length of a shortest path between two open cells.
func (a *arena) steps(from, to cell) int {
	field := a.fields[to]
	if field == nil {
		field = new([height][width]int16)
		for queue := []cell{to}; len(queue) > 0; queue = queue[1:] {
			for _, d := range directions {
				if next := queue[0].plus(d); a.open(next) && next != to && field[next.y][next.x] == 0 {
					field[next.y][next.x] = field[queue[0].y][queue[0].x] + 1
					queue = append(queue, next)
				}
			}
		}
		a.fields[to] = field
	}
	return int(field[from.y][from.x])
}

// toward is the next cell of a shortest path. It closes the longer axis first, a rule that looks
// the same from both sides; facing (1 or -1) settles the ties that remain in the same even way.
func (a *arena) toward(from, to cell, facing int) cell {
	best, bestOffset := from, 0
	for _, d := range directions {
		next := from.plus(cell{d.x * facing, d.y * facing})
		if !a.open(next) || a.steps(next, to) >= a.steps(from, to) {
			continue
		}
		if offset := squared(next, to); best == from || offset < bestOffset {
			best, bestOffset = next, offset
		}
	}
	return best
}

// sees says whether one cell is in sight of another. Sight is always mutual.
func (a *arena) sees(from, to cell) bool {
	return squared(from, to) <= sightRadius*sightRadius && (a.clear(from, to) || a.clear(to, from))
}

func (a *arena) clear(from, to cell) bool {
	dx, dy := to.x-from.x, to.y-from.y
	n := max(abs(dx), abs(dy))
	for i := 1; i < n; i++ {
		if !a.open(from.plus(cell{divRound(dx*i, n), divRound(dy*i, n)})) {
			return false
		}
	}
	return true
}

// draw renders the arena as rows of text, with mark where the test holds.
func draw(mark byte, test func(cell) bool) []string {
	rows := make([]string, height)
	for y := range rows {
		var row [width]byte
		for x := range row {
			if row[x] = '.'; test(cell{x, y}) {
				row[x] = mark
			}
		}
		rows[y] = string(row[:])
	}
	return rows
}

func (a *arena) rows() []string { return draw('#', func(c cell) bool { return !a.open(c) }) }

func squared(a, b cell) int { return (a.x-b.x)*(a.x-b.x) + (a.y-b.y)*(a.y-b.y) }

func abs(n int) int { return max(n, -n) }

// divRound rounds halves away from zero, so that no direction is favoured.
func divRound(n, d int) int {
	if n < 0 {
		return -divRound(-n, d)
	}
	return (2*n + d) / (2 * d)
}
