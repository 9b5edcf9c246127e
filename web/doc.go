// Package web holds the pages that players see.
package web
