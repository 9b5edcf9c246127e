package player

import (
	"slices"
	"sync"
)

// maxStreams is for one owner in one game, on one replica.
const maxStreams = 4

// streams bounds each owner's open event streams. The oldest gives way, since it is the likeliest to be dead.
type streams struct {
	mu   sync.Mutex
	open map[string][]*func()
}

// join calls end, which must not block, if later streams displace this one.
func (s *streams) join(owner string, end func()) (leave func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open == nil {
		s.open = map[string][]*func(){}
	}
	all := s.open[owner]
	if len(all) == maxStreams {
		(*all[0])()
		all = all[1:]
	}
	s.open[owner] = append(all, &end)
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.open[owner] = slices.DeleteFunc(s.open[owner], func(other *func()) bool { return other == &end }); len(s.open[owner]) == 0 {
			delete(s.open, owner)
		}
	}
}
