// Package manifest reads a game's manifest and guards the data that it describes.
//
// Parse is the only way to get a Manifest. It refuses a faulty one with all of its Problems at once;
// those are for the studio and may quote the file. What it returns never changes, and is safe to share.
//
// The guard (Node.Guard, Node.Clean, Manifest.CleanIntent) checks JSON text against a node in one pass
// and hands it to a Sink on the way. It stops at the first Violation, which can reach an agent and is
// therefore built from the manifest alone.
//
// Neither a manifest nor the data is trusted: the cost of both is linear in their size.
package manifest
