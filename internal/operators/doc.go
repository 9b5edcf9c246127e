// Package operators knows who may use a studio's console, and keeps the trail of what they changed.
//
// PostgreSQL holds all authority, and is asked on every request, so a removal or a change of role holds
// at once; if it is down, nobody gets in. Secrets are stored as digests. A member belongs to a studio, and a
// token to one environment. A studio always keeps an admin who has signed in.
package operators
