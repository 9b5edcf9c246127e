package hosted

import "github.com/seatline/seatline/internal/policyrunner"

// The limits are the same for every module, and docs/simulators.md lists them.
const (
	// MaxModuleBytes bounds a module's code.
	MaxModuleBytes = 4 << 20

	callFuel = 10 * policyrunner.FuelPerMs
	// tickFuel is for all that one tick does by itself. What agents ask to see is left out, or they could end a match by asking.
	tickFuel = 2 * callFuel
	// loadFuel is for loading, and again for createGame, save and load.
	loadFuel = 5 * callFuel

	memoryBytes = 64 << 20 // of each instance

	logLinesPerCall  = 20
	logLinesPerMatch = 1000
	logLineBytes     = 500

	maxBotIntents = 256 // from one think
)
