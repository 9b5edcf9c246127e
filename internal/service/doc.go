// Package service wires the packages into the two processes, api and worker.
// Their commands and `seatline dev` differ only in where the configuration comes from.
package service
