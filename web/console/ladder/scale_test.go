package ladder_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const copyCommanders = `INSERT INTO commanders SELECT copy.* FROM commanders c, generate_series(0, $2::int - 1) n,
	json_populate_record(c, json_build_object('id', 'c_' || md5(n::text), 'name', 'commander-' || n)) copy WHERE c.id = $1`

// copyDuels repeats the log's one match between other commanders. The copies' signatures and hashes are only of the right size.
const copyDuels = `INSERT INTO log_rows SELECT studio_id, env, game, at, id, CASE position WHEN 0 THEN winner ELSE loser END,
	replace(replace(replace(replace(body, 'WINNER', winner), 'LOSER', loser), match, id), '"index":' || position, '"index":' || at),
	sig, decode(repeat('00', 32 * length(ltrim(((at + 1) & -(at + 1))::bit(32)::text, '0'))), 'hex'),
	replace(checkpoint, E'\n2\n', E'\n' || at + 1 || E'\n')
	FROM generate_series($3::int, $1::int - 1) n, log_rows, LATERAL (SELECT 2 * n + position AS at, 'm_' || md5(n::text) AS id,
		'c_' || md5((n % $2)::text) AS winner, 'c_' || md5(((n + 1 + abs(hashint4(n)) % ($2 - 1)) % $2)::text) AS loser) copy
	WHERE position < 2 ORDER BY at`

// unrate amends the duel that begins at a row. The service itself would refuse to sign after the copies.
const unrate = `INSERT INTO log_rows SELECT studio_id, env, game, position + 1, match, NULL,
	json_build_object('amends', json_build_object('first', $1::int), 'verdict', json_build_object('rated', false))::text, sig, hashes
	FROM log_rows ORDER BY position DESC LIMIT 1`

// BenchmarkLadder times what readers meet in a log of duels among a tenth as many commanders. Give it -benchtime 100x.
func BenchmarkLadder(b *testing.B) {
	for _, size := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			r, figures := start(b), map[string]float64{}
			r.asSuperuser(copyCommanders, r.commander("first"), size/10)
			r.add(played("WINNER > LOSER"))
			r.asSuperuser(copyDuels, size-1, size/10, 1)

			timeCounting := func(unit string) {
				began := time.Now()
				r.counted()
				figures[unit] = time.Since(began).Seconds() * 1000
			}
			timeCounting("build-ms")
			r.asSuperuser(copyDuels, size, size/10, size-1)
			timeCounting("one-more-ms")

			const zero = "c_cfcd208495d565ef66e7dff9f98764da"
			pages := map[string]string{
				"ladder": "ladder", "deep": "ladder?after=1+1+0+c", "record": "ladder/entrants/" + zero, "log": "ladder/log", "row": "ladder/log/5000",
			}
			viewer, times := r.Viewer(), map[string][]time.Duration{}
			for b.Loop() {
				for name, path := range pages {
					began := time.Now()
					require.Equal(b, http.StatusOK, viewer.Get(r.URL(path)).Status)
					times[name] = append(times[name], time.Since(began))
				}
			}
			r.asSuperuser(unrate, 2*(size-100))
			timeCounting("amend-recent-ms")
			r.asSuperuser(unrate, 0)
			timeCounting("amend-first-ms")

			for name, all := range times {
				slices.Sort(all)
				figures[name+"-p95-ms"] = all[len(all)*95/100].Seconds() * 1000
			}
			for unit, figure := range figures {
				b.ReportMetric(figure, unit)
			}
		})
	}
}
