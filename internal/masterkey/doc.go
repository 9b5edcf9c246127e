// Package masterkey seals the secrets that the service must read back, so that the database alone reveals none.
//
// The operator holds the keys and gives them only to apis. A sealed value opens only for the tenant and the
// purpose that it was sealed for. If every key that could open it is lost, so is the value.
package masterkey
