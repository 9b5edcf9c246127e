package ephemeral

import "sync"

// watchers fans wake-ups out within this process. A watcher costs a channel, and no goroutine.
type watchers struct {
	mu      sync.RWMutex
	byTopic map[string]map[chan struct{}]struct{}
}

func newWatchers() *watchers { return &watchers{byTopic: map[string]map[chan struct{}]struct{}{}} }

func (w *watchers) add(topic string) (<-chan struct{}, func()) {
	c := make(chan struct{}, 1)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.byTopic[topic] == nil {
		w.byTopic[topic] = map[chan struct{}]struct{}{}
	}
	w.byTopic[topic][c] = struct{}{}
	return c, func() { w.remove(topic, c) }
}

func (w *watchers) remove(topic string, c chan struct{}) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.byTopic[topic], c)
	if len(w.byTopic[topic]) == 0 {
		delete(w.byTopic, topic)
	}
}

func (w *watchers) wake(topic string) {
	w.mu.RLock()
	defer w.mu.RUnlock()
	signal(w.byTopic[topic])
}

func (w *watchers) wakeAll() {
	w.mu.RLock()
	defer w.mu.RUnlock()
	for _, set := range w.byTopic {
		signal(set)
	}
}

func signal(set map[chan struct{}]struct{}) {
	for c := range set {
		select {
		case c <- struct{}{}:
		default:
		}
	}
}
