// Package commanders keeps owners' rosters: commanders, their credentials, their policy libraries,
// and what an agent's call needs to know of its seats.
//
// PostgreSQL is the only truth here. Every agent call reads its credential, roles and seats afresh, so a
// rotation or a change of scopes holds from the next call on every replica.
//
// A change takes its locks in one order: the commander, then its open match, then that match's seats.
// Raising the match's revision on the way is what makes its holder read the change.
package commanders
