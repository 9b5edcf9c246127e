// Package diff says what differs between two manifests, by path, and which of it moves the policyHash.
//
// It only explains: the hashes of package surface decide what is stale, and a test keeps the two in agreement.
// Its work grows with the manifests' size, and it cannot fail.
package diff
