// Package commanders keeps owners' rosters: commanders, their credentials, their policy libraries,
// and what an agent's call needs to know of its seats.
//
// PostgreSQL is the only truth here. An agent's call reads its credential, roles and seats afresh, unless it
// goes straight to a running match: then a replica may recall them. [Service.Changed] follows every change and
// waits for all replicas, so a rotation or a change of scopes holds from the next call on each.
//
// A change takes its locks in one order: the commander, then its open match, then that match's seats.
// Raising the match's revision on the way is what makes its holder read the change.
package commanders
