// Package oauth is the authorization server through which an MCP client gets a connection. It is
// the only package that imports fosite.
//
// It decides which client asks, for which game, and where the answer may go. It does not know who
// the player is: /authorize always hands over to the game's consent page, which calls
// [Server.Approve] or [Server.Deny]. A request becomes a code, and a code becomes a connection with
// its first tokens. Each step is one conditional write in PostgreSQL, on PostgreSQL's clock, so of
// two replicas that race only one wins.
//
// A code or a refresh token that comes back after it was spent ends its whole connection. If the
// database fails, the client is told to try again and nothing is spent.
package oauth
