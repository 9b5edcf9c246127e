// Package linktest has only tests: the Go SDK against a real api, worker and PostgreSQL. The SDK imports
// nothing internal, so its own tests use a scripted service, and these show that the two ends agree.
package linktest
