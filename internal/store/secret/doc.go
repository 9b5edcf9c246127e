// Package secret makes and reads bearer secrets.
//
// A secret names its tenant, so it is looked up among that tenant's rows and no table has to be
// global. The name proves nothing: a secret is good only if its digest is stored there.
//
//	sl_key_live_st_0oq3…_k7w…
//	   kind env studio   160 random bits
package secret
