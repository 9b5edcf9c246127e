package watch

import "slices"

// viewer is the team through whose eyes the page looks: the human's, or else the agent's. It is "" for all-seeing.
func (s *state) viewer() string {
	for _, side := range s.Scene.Sides {
		if slices.ContainsFunc(side.Pieces, func(p Piece) bool { return p.Controller == "human" }) {
			return side.Team
		}
	}
	if s.Lifted || len(s.Scene.Sides) == 0 {
		return ""
	}
	return s.Scene.Sides[0].Team
}

// fogged is the state with no more of the other side than the viewer's side knows.
func (s state) fogged() state {
	if s.Scene == nil || s.viewer() == "" {
		return s
	}
	viewer, scene := s.viewer(), *s.Scene
	scene.Sides = slices.Clone(scene.Sides)
	for i := range scene.Sides {
		side := &scene.Sides[i]
		if side.Team == viewer {
			continue
		}
		side.Sight, side.Signals, side.Pieces = nil, nil, slices.Clone(side.Pieces)
		for j := range side.Pieces {
			p := &side.Pieces[j]
			if p.Goal, p.Charge = nil, 0; !p.Visible {
				p.Motion, p.Ghost = Motion{Point: p.Known, Next: p.Known}, true
			}
		}
	}
	s.Scene = &scene
	return s
}
