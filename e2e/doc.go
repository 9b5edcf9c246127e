// Package e2e uses Seatline as its users do: the built programs run as separate processes, on real
// PostgreSQL and Redis, and outside clients play against them.
//
// The tests need the build tag "full" and `npm ci` in this folder and in tools/; tools/test does both.
// Pass -count=1, since Go's test cache cannot see a change in a program that a test builds.
// They assert what happened and never how fast. With -v they also log the rates that they saw.
package e2e
