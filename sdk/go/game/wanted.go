package game

// offer hands [Config.OnWanted] a match that the service wants, unless it is or is about to be the client's own.
// The service names it every second, and only one call for it runs at a time.
func (c *Client) offer(matchID string) {
	if _, running := c.offering.LoadOrStore(matchID, true); running {
		return
	}
	go func() {
		defer c.offering.Delete(matchID)
		// A new match can be wanted before its id has come back to CreateMatch.
		for created := range c.creating.Range {
			<-created.(chan struct{})
		}
		if _, attaching := c.attaching.Load(matchID); !attaching && !c.holds(matchID) && c.life.Err() == nil {
			c.cfg.OnWanted(matchID)
		}
	}()
}

func (c *Client) noteCreation() (done func()) {
	created := make(chan struct{})
	c.creating.Store(created, true)
	return func() {
		c.creating.Delete(created)
		close(created)
	}
}
