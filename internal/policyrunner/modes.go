package policyrunner

import "github.com/seatline/seatline/internal/manifest"

// Modes is a policy's declaration of the directives that it follows. Its names and docs are the policy's own text.
type Modes = manifest.Modes

// ParseModes reads what Instance.Modes gives: {"modes":…,"defaultDirective":…}. An error is an *Error.
func ParseModes(data []byte) (*Modes, error) {
	modes, failure := readModes(data)
	if failure != nil {
		return nil, failure
	}
	return modes, nil
}

func readModes(data []byte) (*Modes, *Error) {
	modes, err := manifest.ParseModes(data)
	if err != nil {
		return nil, newError(BadOutput, "%v", err)
	}
	return modes, nil
}
