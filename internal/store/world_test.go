package store_test

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/require"

	"github.com/seatline/seatline/internal/store"
	"github.com/seatline/seatline/internal/store/db"
	"github.com/seatline/seatline/internal/store/storetest"
)

//go:embed testdata/*.sql
var fixtures embed.FS

// rowsSQL is every file of testdata. Each sets its own tenant.
var rowsSQL = func() (all string) {
	files, _ := fixtures.ReadDir("testdata")
	for _, file := range files {
		text, _ := fixtures.ReadFile("testdata/" + file.Name())
		all += string(text)
	}
	return all
}()

var owner = store.Tenant{Studio: "owner", Env: store.Test}

// world is a database as the service sees it, and as a superuser does.
type world struct {
	t      *testing.T
	store  *store.Store
	admin  *pgx.Conn
	tables []string
}

func newWorld(t *testing.T) *world {
	url := storetest.URL(t)
	admin, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(func() { _ = admin.Close(t.Context()) })
	w := &world{t: t, store: storetest.Open(t, url), admin: admin}
	// Foreign keys are off for the superuser, so that it can fill and empty tables in any order.
	w.exec("SET session_replication_role = replica")
	w.tables = w.texts("SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename <> 'goose_db_version'")
	return w
}

func (w *world) exec(sql string) {
	_, err := w.admin.Exec(w.t.Context(), sql)
	require.NoError(w.t, err)
}

func (w *world) texts(sql string, args ...any) []string {
	rows, _ := w.admin.Query(w.t.Context(), sql, args...)
	texts, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(w.t, err)
	return texts
}

// perTable writes a statement for each table, with the table as t.
func (w *world) perTable(statement, separator string) string {
	all := make([]string, len(w.tables))
	for i, table := range w.tables {
		all[i] = fmt.Sprintf(statement, table+" t")
	}
	return strings.Join(all, separator)
}

// Conditions on a row t of any table.
const (
	noRows       = "false"
	studioRows   = "coalesce(to_jsonb(t)->>'studio_id', to_jsonb(t)->>'id') = 'owner'"
	testModeRows = studioRows + " AND to_jsonb(t)->>'env' = 'test'"
)

// reset restores testdata/rows.sql, less some of its rows.
func (w *world) reset(without string) {
	w.exec(w.perTable("DELETE FROM %s;", "") + rowsSQL + w.perTable("DELETE FROM %s WHERE "+without+";", ""))
}

// snapshot has every row, after whether it is watched. It includes xmin, which changes even when a row is set to the values that it had.
func (w *world) snapshot(watched string) []string {
	return w.texts(w.perTable("SELECT coalesce("+watched+", false) || ' ' || xmin || ' ' || t::text FROM %s", " UNION ALL ") + " ORDER BY 1")
}

// walk calls each query on the database as reset leaves it, and says whether that changed a watched row.
func (w *world) walk(queries []string, without string, via route, as store.Tenant, watched string) map[string]outcome {
	unwatched := func(row string) bool { return strings.HasPrefix(row, "false") }
	outcomes := map[string]outcome{}
	var before []string
	for _, query := range queries {
		if before == nil {
			w.reset(without)
			before = w.snapshot(watched)
		}
		got := w.call(via, as, query)
		if after := w.snapshot(watched); !slices.Equal(before, after) {
			got.changed, before = !slices.Equal(slices.DeleteFunc(before, unwatched), slices.DeleteFunc(after, unwatched)), nil
		}
		outcomes[query] = got
	}
	return outcomes
}

// outcome is what a call showed its caller, and whether it changed the rows being watched.
type outcome struct {
	seen    string
	failed  bool
	changed bool
}

var clockReading = regexp.MustCompile(`"\d{4}-\d\d-\d\dT[^"]+"`)

// call runs a query by name, on the database as it stands.
func (w *world) call(via route, as store.Tenant, query string) outcome {
	var results []any
	err := via(w, as, func(q *db.Queries) error {
		method := reflect.ValueOf(q).MethodByName(query)
		args := []reflect.Value{reflect.ValueOf(w.t.Context())}
		for i := 1; i < method.Type().NumIn(); i++ {
			args = append(args, argument(query, "", method.Type().In(i)))
		}
		for _, result := range method.Call(args) {
			results = append(results, result.Interface())
		}
		err, _ := results[len(results)-1].(error)
		return err
	})
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return outcome{seen: refusal.Message + " " + refusal.Detail, failed: true}
	} else if err != nil {
		return outcome{seen: err.Error(), failed: true}
	}
	text, err := json.Marshal(results)
	require.NoError(w.t, err)
	return outcome{seen: clockReading.ReplaceAllString(string(text), "time")}
}

// route is one of the two ways in which the store sets a tenant.
type route func(w *world, as store.Tenant, fn func(*db.Queries) error) error

func viaFor(w *world, as store.Tenant, fn func(*db.Queries) error) error { return fn(w.store.For(as)) }

func viaTx(w *world, as store.Tenant, fn func(*db.Queries) error) error {
	return w.store.Tx(w.t.Context(), as, fn)
}
