package results

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// GuardrailsTitle is that of the section whose first column is a status.
const GuardrailsTitle = "Guardrails"

// Sections are the parts of the report that this series has something for.
func (s *Summary) Sections() []Section {
	return filled([]Section{
		s.StandingsSection(), s.guardrailsSection(), s.headToHeadSection(), s.scenariosSection(), s.runsSection(), s.spreadsSection(),
		s.numbersSection(), s.usageSection(), s.authoringsSection(), s.lineupsSection(),
	})
}

func filled(all []Section) []Section {
	return slices.DeleteFunc(all, func(section Section) bool { return len(section.Table.Rows) == 0 })
}

// Highlights are the sections for a terminal: what the series is scored by, and its guardrails.
func (s *Summary) Highlights() []Section {
	if s.solo() || s.Counts.Final == 0 {
		return filled([]Section{s.StandingsSection(), s.numbersSection(), s.guardrailsSection()})
	}
	return filled([]Section{s.StandingsSection(), s.runsSection(), s.guardrailsSection()})
}

// Title is the series' name, fit for one line of a page.
func (s *Summary) Title() string { return shorten(plain(s.Series.Name), 120) }

// Verdict is "Passed" or "Failed".
func (s *Summary) Verdict() string {
	if s.Passed {
		return "Passed"
	}
	return "Failed"
}

// Tally says in a line what became of the trials.
func (s *Summary) Tally() string {
	c := s.Counts
	return fmt.Sprintf("%s: %d final, %d truncated, %d failed, %d unplayed", count(c.Trials, "trial"), c.Final, c.Truncated, c.Failed, c.Unplayed)
}

// StandingsSection has a column for mishaps only if there were any.
func (s *Summary) StandingsSection() Section {
	table := newTable(2, "Place", "Entrant", "Score", "Win rate", "W–D–L")
	note := "A score counts a draw as half a win; its 95% interval is a bootstrap over seed blocks. A win rate has Wilson's 95% interval. " +
		"Both are of final trials only."
	for _, row := range s.Standings {
		place := absent
		if row.Place > 0 {
			place = strconv.Itoa(row.Place)
		} else if row.Reference {
			place = "reference"
		}
		table.add(place, row.Entrant, row.Score.String(), row.WinRate.String(), row.line())
	}
	column := func(title string, read func(Standing) string) {
		if slices.ContainsFunc(s.Standings, func(row Standing) bool { return read(row) != "0" && read(row) != absent }) {
			table.Columns = append(table.Columns, title)
			for i, row := range s.Standings {
				table.Rows[i] = append(table.Rows[i], read(row))
			}
		}
	}
	column("Rating", func(row Standing) string { return row.Rating.String() })
	column("Truncated", func(row Standing) string { return strconv.Itoa(row.Truncated) })
	column("Forfeits", func(row Standing) string { return strconv.Itoa(row.Forfeits) })
	column("Failed", func(row Standing) string { return strconv.Itoa(row.Failed) })
	column("Unplayed", func(row Standing) string { return strconv.Itoa(row.Unplayed) })
	return Section{"Standings", note + ratingNotes[s.Series.Terms.Rating], table, s.standingsCharts()}
}

func (s *Summary) guardrailsSection() Section {
	table := newTable(2, "Status", "Guardrail", "Value", "Must be", "Samples")
	for _, v := range s.Guardrails {
		table.add(v.Status, v.subject(), cmp.Or(number(v.Value), absent), v.bound(), strconv.Itoa(v.Samples))
	}
	return Section{Title: GuardrailsTitle, Note: "One that failed, or could not be measured, fails the run.", Table: table}
}

func (s *Summary) headToHeadSection() Section {
	cells := map[[2]string]string{}
	for _, p := range s.HeadToHead {
		if p.decided() > 0 {
			cells[[2]string{p.Entrant, p.Opponent}] = p.line() + ", " + p.WinRate.String()
		}
	}
	rows, columns := s.ranked(), s.ranked()
	if entrants := len(s.Series.Entrants); s.gauntlet() {
		rows, columns = rows[:entrants], columns[entrants:]
	}
	note := "Wins, draws and losses of the row against the column, by who placed ahead, and the win rate with Wilson's 95% interval."
	return Section{Title: "Head to head", Note: note, Table: grid("Entrant", rows, columns, cells)}
}

func (s *Summary) scenariosSection() Section {
	var scenarios []string
	cells := map[[2]string]string{}
	for _, scenario := range s.Series.Scenarios {
		scenarios = append(scenarios, scenario.Name)
	}
	for _, row := range s.Scenarios {
		if len(scenarios) > 1 && row.decided() > 0 {
			cells[[2]string{row.Scenario, row.Entrant}] = row.line() + ", " + row.WinRate.String()
		}
	}
	note := "Wins, draws and losses, and the win rate with Wilson's 95% interval."
	return Section{Title: "Scenarios", Note: note, Table: grid("Scenario", scenarios, s.ranked(), cells)}
}

// numbersSection is what a solo series is scored by, beside its outcomes.
func (s *Summary) numbersSection() Section {
	var metrics []string
	cells := map[[2]string]string{}
	for _, n := range s.Numbers {
		name := strings.TrimPrefix(n.Metric, reportPrefix)
		metrics, cells[[2]string{name, n.Entrant}] = append(metrics, name), n.meanAndSD()
	}
	note := "The mean and standard deviation of each number that the game reports for a team, over final and truncated trials. " +
		"A partial one lacks reports, as of forfeits, and cannot be compared with a whole one."
	return Section{"The game's reports", note, grid("Number", slices.Compact(metrics), s.ranked(), cells), s.numberCharts()}
}

// ranked has the names in the order of the standings.
func (s *Summary) ranked() (names []string) {
	for _, row := range s.Standings {
		names = append(names, row.Entrant)
	}
	return names
}

// grid has no rows if it has no cells.
func grid(corner string, rows, columns []string, cells map[[2]string]string) Table {
	if len(cells) == 0 {
		return Table{}
	}
	table := newTable(1, append([]string{corner}, columns...)...)
	for _, row := range rows {
		line := []string{row}
		for _, column := range columns {
			line = append(line, cmp.Or(cells[[2]string{row, column}], absent))
		}
		table.add(line...)
	}
	return table
}
