// Package webtest visits pages in tests: with plain HTTP and a cookie jar, or, under the build tag full,
// in headless Chromium. Both reach only loopback. Every method fails the test if it cannot do as it says.
package webtest
