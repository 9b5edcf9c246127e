package agentapi

import "time"

// DropAfter is how long a stream's reader may be behind in this package's tests.
const DropAfter = 5 * time.Second

func init() { dropAfter = DropAfter }
