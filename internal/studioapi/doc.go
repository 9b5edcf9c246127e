// Package studioapi is the edge that studios call: seatline.v1 on Connect, which speaks JSON over
// plain HTTP as well as gRPC.
//
// Every call carries a studio key, which fixes its tenant. Handlers only translate between
// messages and the domain packages, and return those packages' errors as they are. One
// interceptor turns them into Connect errors, and logs what the caller must not see.
package studioapi
