// Package embedded runs a real PostgreSQL server for `seatline dev` and for tests.
//
// It uses installed binaries if there are any, and otherwise downloads them with
// fergusstrange/embedded-postgres. That library's own launcher is not used: it needs a second
// program that it downloads, and as root it cannot reach data under a private folder.
//
// Three processes take part. The owner calls Start. The supervisor is the owner's executable run
// again, which this package's init function takes over; it has a process group of its own, so
// Ctrl-C reaches only the owner. The server is the supervisor's child. The supervisor reads a
// pipe from the owner and shuts the server down when that pipe closes, whether by Stop or by the
// owner's death.
//
// PostgreSQL refuses to run as root, so root runs it as the account postgres or nobody. On Linux
// that account gets its data as an open handle, and needs no access to the folders above.
package embedded
