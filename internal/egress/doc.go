// Package egress is the HTTP client for URLs that a stranger or a studio chose.
//
// It reaches only public addresses, and only over HTTPS. The check is made on the address that is
// about to be dialled, so no name and no change of DNS gets round it. The operator alone widens
// that, with a list of networks that may be private and may be reached without TLS.
package egress
