package bench

import (
	"fmt"
	"strings"
)

// authorBrief says nothing of seeds or of the other entrants.
func (c *contest) authorBrief(roles []string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "This is a benchmark. Write the strongest policy that you can for each of your roles (%s), and deploy it with policy_deploy. "+
		"You will have no match now: do not wait for one. When you stop, or your budget ends, the last policy that you deployed for each role is "+
		"frozen, and plays without you on seeds that you cannot practise on. A role with no policy forfeits every match, so deploy early.\n\n"+
		"It will play these scenarios:\n", strings.Join(roles, ", "))
	for _, s := range c.Terms.Scenarios {
		fmt.Fprintf(&b, "- %d side(s), up to %d ticks", len(s.Sides), s.MaxTicks)
		if len(s.Options) > 0 {
			fmt.Fprintf(&b, ", with the options %s", s.Options)
		}
		b.WriteString("\n")
	}
	seeds := c.Terms.PracticeSeeds
	fmt.Fprintf(&b, "\npractice_run takes the seeds %d to %d. %s", seeds.From, seeds.From+seeds.Count-1, c.budgetBrief(true))
	return b.String()
}

func (t *trial) playerBrief(roles []string) string {
	return fmt.Sprintf("This is a benchmark. You have a seat in one match, in the role(s) %s. Call game_ready for each role, then play it yourself, "+
		"with game_wait and game_act, until it ends. It is cut off after %d ticks. If you stop before its end, or your budget runs out, you forfeit. %s",
		strings.Join(roles, ", "), t.Scenario(t.plan.Scenario).MaxTicks, t.budgetBrief(false))
}

func (c *contest) budgetBrief(practice bool) string {
	budget := c.Terms.Budget
	parts := []string{fmt.Sprint(budget.Seconds, " seconds")}
	add := func(limited bool, amount any, unit string) {
		if limited {
			parts = append(parts, fmt.Sprint(amount, " ", unit))
		}
	}
	add(budget.Tokens > 0, budget.Tokens, "tokens")
	add(budget.CostUSD > 0, budget.CostUSD, "US dollars")
	add(practice && budget.PracticeRuns > 0, budget.PracticeRuns, "practice runs")
	add(practice && budget.PracticeTicks > 0, budget.PracticeTicks, "ticks of practice")
	return "Your budget is " + strings.Join(parts, ", ") + "."
}
