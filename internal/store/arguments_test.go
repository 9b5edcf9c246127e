package store_test

import (
	"reflect"
	"time"
)

// with sets a query's arguments by field name. A query with a lone argument calls it "".
type with map[string]any

// byName holds arguments for which the well-known value of their type will not do.
var byName = with{"After": "", "Before": "y", "Clock": "realtime", "State": "running", "Probe": "passed", "EntryState": "disabled", "Oldest": 2, "Tenure": 0, "Below": 2}

// byQuery holds what one query needs in order to reach a row of testdata/rows.sql, or to add one.
var byQuery = map[string]with{
	"Attest":                {"Fields": []string{"new"}},
	"CreateCommander":       {"Commander": "new", "Owner": "new"},
	"CreateConnection":      {"Connection": "new"},
	"PruneConnections":      {"Keep": 0},
	"CreateLease":           {"": "spare"},
	"CreateManifestVersion": {"ID": "new", "Version": "new"},
	"CreateMatch":           {"Match": "new"},
	"CreateModule":          {"Version": "spare"},
	"CreateSeat":            {"Team": "new", "Lead": false, "Digest": []byte("new")},
	"CreateStudioKey":       {"ID": "new", "Digest": []byte("new")},
	"EnsureGame":            {"": "new"},
	"CreatePracticeRun":     {"Run": "new"},
	"OfferJob":              {"Offer": "new"},
	"PublishPolicy":         {"Entry": "new"},
	"WakeLease":             {"": "asleep"},
	"SetRelease":            {"Version": "spare"},
}

// unwalked holds the queries that the walk leaves out, each with the reason.
var unwalked = map[string]string{
	"WithTx":       "is not a query",
	"SwitchEnv":    "touches no table",
	"CreateStudio": "makes its own tenant; TestNoTenantWritesAnothersRow covers it",

	"ClaimSlug": "is part of making a tenant",
	"FindSlug":  "finds the tenant that a public URL names",

	"Heartbeat":      "is about a worker, which serves every tenant",
	"ListWorkers":    "is about workers",
	"RetireWorker":   "is about a worker",
	"ListHeldLeases": "finds one worker's matches, of every tenant",
	"ReleaseLeases":  "frees one worker's matches, of every tenant",
	"ListOrphans":    "finds the matches of every tenant that need a worker",
}

var byType = []any{"x", []byte("{}"), []string{"x"}, true, int16(1), int32(1), int64(1), 60.0, time.Unix(1, 0)}

// argument makes a value for a query's parameter, or for one field of it.
func argument(query, name string, typ reflect.Type) reflect.Value {
	if typ.Kind() == reflect.Pointer {
		pointer := reflect.New(typ.Elem())
		pointer.Elem().Set(argument(query, name, typ.Elem()))
		return pointer
	}
	for _, given := range []with{byQuery[query], byName} {
		if value, ok := given[name]; ok {
			return reflect.ValueOf(value).Convert(typ)
		}
	}
	for _, value := range byType {
		if reflect.TypeOf(value).AssignableTo(typ) {
			return reflect.ValueOf(value)
		}
	}
	params := reflect.New(typ).Elem()
	for field, value := range params.Fields() {
		value.Set(argument(query, field.Name, field.Type))
	}
	return params
}
