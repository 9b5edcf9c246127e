// Package tenants holds studios, their keys, their games and the versions of those games.
//
// A studio has two environments, test and live, and a key belongs to one of them. Both see the
// same games and manifest versions. A version, with its module if it has one, never changes
// once it is registered.
//
// Each environment promotes versions on its own. The promoted version is the one that new matches
// get; promotions form a stack, and a rollback takes the top one off. A version goes live only
// after a live key or an operator has attested each field in which an agent could read free text.
package tenants
