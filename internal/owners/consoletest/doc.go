// Package consoletest has only tests, under the build tag full. They run @seatline/console in headless Chromium,
// in a page of another origin, against the real service.
package consoletest
