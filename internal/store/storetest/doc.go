// Package storetest gives each test a database of its own on a real PostgreSQL server.
//
// The first call in a test binary starts one server and migrates one template, which every test
// then clones. The server stops and its files are deleted when the binary ends, however it ends.
package storetest
