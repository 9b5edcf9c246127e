package audit

// Only narrows an audit to some of its steps.
func Only(steps ...string) func(*Config) { return func(c *Config) { c.only = steps } }

// Claims lists the id of every check.
func Claims() (ids []string) {
	for _, c := range claims {
		ids = append(ids, c.id)
	}
	return ids
}
