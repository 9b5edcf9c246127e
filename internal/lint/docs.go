package lint

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/seatline/seatline/internal/manifest"
	"github.com/seatline/seatline/internal/surface"
)

const (
	// minGameDoc is about one short sentence.
	minGameDoc = 16
	// fewFields is the most that an observation can leave to speak for themselves.
	fewFields = 4
)

var (
	word       = regexp.MustCompile(`[A-Za-z_][A-Za-z0-9_]*`)
	unfinished = regexp.MustCompile(`\b(?:TODO|FIXME|TBD)\b|[Ll]orem ipsum`)
	filler     = regexp.MustCompile(`^(?:todo|tbd|na|doc|description|xx+)?$`)
	modeTool   = regexp.MustCompile(`\b(?:game_(?:sequence|say)|policy_(?:deploy|status|direct|rollback|export|import)|practice_run|pool_publish)\b`)
)

// texts visits all of the studio's prose.
func (l *linter) texts(visit func(path, text string)) {
	visit("title", l.m.Title)
	visit("doc", l.m.Doc)
	for _, role := range l.m.Roles.Values {
		visit("roleDocs."+role, l.m.RoleDocs[role])
	}
	for _, topic := range l.m.Topics {
		visit("topics."+topic.Name, topic.Summary+"\n"+topic.Text)
	}
	declared(l.m, func(path string, in manifest.Intent) { visit(path+".doc", in.Doc) })
	walk(roots(l.m), func(p place) { visit(p.path, p.Doc) })
	for _, skill := range l.m.Skills {
		visit("skills."+skill.Name, skill.Description)
		for _, file := range skill.Files {
			visit("skills."+skill.Name+"/"+file.Path, file.Text)
		}
	}
}

func (l *linter) docs() {
	l.explained = map[string]bool{}
	l.texts(func(path, text string) {
		for _, w := range word.FindAllString(text, -1) {
			l.explained[strings.ToLower(w)] = true
		}
		l.misleading(path, text)
	})

	if l.needsDoc("doc", l.m.ID, l.m.Doc, "say what the game is, how it is won and how to start") && len(l.m.Doc) < minGameDoc {
		l.warn("doc-weak", "doc", "say how the game is won, and how to start", "it is too short to say what the game is")
	}
	for _, role := range l.m.Roles.Values {
		// The game's doc is that of its only role.
		if doc := l.m.RoleDocs[role]; doc != "" || len(l.m.Roles.Values) > 1 {
			l.needsDoc("roleDocs."+role, role, doc, "say what this role is for, and what it leaves to the others")
		}
	}
	first := map[string]string{}
	declared(l.m, func(path string, in manifest.Intent) {
		if !l.needsDoc(path+".doc", in.Kind, in.Doc, "say what it does, and when the game refuses it") {
			return
		}
		if other, copied := first[in.Doc]; copied {
			l.warn("doc-weak", path+".doc", "say how the two differ", "it is the same as that of %s", other)
		} else {
			first[in.Doc] = path
		}
	})
	for _, topic := range l.m.Topics {
		l.needsDoc("topics."+topic.Name+".summary", "", topic.Summary, "say in a line when to read it: the briefing shows nothing else")
		l.needsDoc("topics."+topic.Name+".text", topic.Name, topic.Text, "write it, or remove the topic")
	}
	walk(roots(l.m), func(p place) {
		if p.Doc != "" {
			l.needsDoc(p.path, p.path[strings.LastIndex(p.path, ".")+1:], p.Doc, "give its meaning or its unit")
		}
	})
	l.bareObservation()
}

// needsDoc reports whether a doc says more than the name does, and warns if not.
func (l *linter) needsDoc(path, name, doc, fix string) bool {
	letters := func(s string) string {
		return strings.ToLower(strings.Join(strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }), ""))
	}
	switch {
	case strings.TrimSpace(doc) == "":
		l.warn("doc-missing", path, fix, "it is missing or empty")
	case unfinished.MatchString(doc) || filler.MatchString(letters(doc)):
		l.warn("doc-weak", path, fix, "the doc is a placeholder")
	case letters(doc) == letters(name) || letters(doc) == "the"+letters(name):
		l.warn("doc-weak", path, fix, "the doc only repeats the name")
	default:
		return true
	}
	return false
}

// bareObservation warns once, and only where most of what a seat sees is left to guesswork.
func (l *linter) bareObservation() {
	var bare []string
	fields := observed(l.m).Fields
	for _, f := range fields {
		if !documented(f.Node) && !l.explained[strings.ToLower(f.Name)] {
			bare = append(bare, f.Name)
		}
	}
	if len(bare) > fewFields && 2*len(bare) > len(fields) {
		l.warn("doc-missing", "observation", "give each field a doc, with its unit and when it is there",
			"%d of its %d fields have no doc and are named in no text, such as %s", len(bare), len(fields), strings.Join(bare[:3], ", "))
	}
}

func (l *linter) misleading(path, text string) {
	for _, name := range slices.Compact(slices.Sorted(slices.Values(modeTool.FindAllString(text, -1)))) {
		if !slices.ContainsFunc(l.surface.Tools, func(t surface.Tool) bool { return t.Name == name }) {
			l.warn("doc-absent-tool", path, "declare its mode in control, or take the advice out", "it names %s, a tool that this game does not have", name)
		}
	}
	// Joiners and direction marks are left alone: several scripts need them.
	for _, r := range text {
		if r >= 0x202a && r <= 0x202e || r >= 0xe0000 && r <= 0xe007f && !strings.ContainsRune(text, '🏴') || r == 0x200b || r == 0x1b {
			l.warn("doc-hidden-text", path, "remove it", "it holds %U, which a model reads and a reviewer does not see", r)
			return
		}
	}
}
