// Package lint judges a manifest as a model will meet it: its docs, its vocabulary, its sizes and what it costs.
//
// Only manifest.Parse refuses a manifest. All that this package finds is a warning, and each rule would rather
// miss a fault than raise a false alarm. It reads no network, and its sampling is seeded, so a report is the same
// on every run. A manifest is not trusted: sizes are floats, which cannot overflow, and samples are bounded.
package lint
