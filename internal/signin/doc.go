// Package signin says who a player is, on the studio's word: a token, link or short code that its backend
// minted, or an ID token from its OpenID provider. It also keeps the colours of the studio's pages.
//
// A session is for one owner in one game of one tenant. PostgreSQL holds its digest and is asked on every
// use, so expiry and revocation hold on every replica from the next call; without PostgreSQL nobody is signed in.
package signin
