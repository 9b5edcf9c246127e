// Package owners is all that a player can do with their own commanders and seats. The owner API, the
// player's page and the consent page are edges on it.
//
// Every method takes the [Owner] who calls. Another owner's commander or seat is "not found". An owner who
// has seen an opposing side of a match, or all of it, cannot coach their seat in it: they can neither steer
// it nor read of it until the match ends, and can only revoke and withdraw.
package owners
