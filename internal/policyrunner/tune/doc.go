// Package tune rewrites a valid module into an equivalent one that wazero compiles to faster code.
// It is meant for modules that we trust, and runs before metering.
package tune
