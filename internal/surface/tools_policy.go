package surface

// policyTools are the tools of a policy's author. They say little: every model turn pays for them, and
// only an author reads the skill that has the rest.
func policyTools(g *game, role property) []Tool {
	if g.Policy == nil {
		return nil
	}
	list := []Tool{{
		Name: "policy_deploy", Title: "Deploy a policy",
		Description: "Deploy a program that plays your seat at game speed. See skill " + policySkill + ".",
		InputSchema: closedObject(append(artifactArguments(g), role)...).json(),
	}, {
		Name: "policy_status", Title: "Check the policy", ReadOnly: true, Idempotent: true,
		Description: "The policy's errors, rejections, log, modes and versions.",
		InputSchema: closedObject(role).json(),
	}, {
		Name: "policy_direct", Title: "Steer the policy",
		Description: "Put the policy in one of its modes.",
		InputSchema: closedObject(
			property{"mode", described("string", ""), true},
			property{name: "params", schema: described("object", "")},
			property{name: "ttlTicks", schema: atLeast(0, "")},
			role,
		).json(),
	}, {
		Name: "policy_rollback", Title: "Roll back the policy",
		Description: "Play a kept version again.",
		InputSchema: closedObject(property{"version", atLeast(1, ""), true}, role).json(),
	}, {
		Name: "policy_export", Title: "Export a policy", ReadOnly: true, Idempotent: true,
		Description: "A policy as a package.",
		InputSchema: closedObject(property{name: "version", schema: atLeast(1, "")}, property{name: "page", schema: atLeast(1, "")}, role).json(),
	}, {
		Name: "policy_import", Title: "Import a policy",
		Description: "Deploy an exported package.",
		InputSchema: closedObject(property{"package", described("object", ""), true}, role).json(),
	}}
	if g.Practice != nil {
		list = append(list, practiceTool(g, role))
	}
	if g.Pool != nil {
		list = append(list, Tool{
			Name: "pool_publish", Title: "Publish the policy",
			Description: "Let other players field your policy.",
			InputSchema: closedObject(role).json(),
		})
	}
	return list
}

// artifactArguments are all optional, since a choice between forms at a schema's root makes clients drop the tool.
func artifactArguments(g *game) []property {
	var script, binary string
	if g.JS {
		script = "JS: function think(obs) returns intents."
	}
	if g.WASM {
		binary = "Wasm: base64."
	}
	args := []property{
		{name: "runtime", schema: &schema{Type: "string", Enum: g.Policy.Runtimes}},
		{name: "code", schema: described("string", join(" ", script, binary))},
	}
	if g.JS {
		args = append(args,
			property{name: "include", schema: listOf(described("string", ""), "")},
			property{name: "modules", schema: described("object", "Or: path to JS or TS text.")},
			property{name: "entry", schema: described("string", "")},
		)
	}
	if len(g.Starters) > 0 {
		paths := make([]string, len(g.Starters))
		for i, s := range g.Starters {
			paths[i] = s.Path
		}
		from := choice(paths, starterBudget, "")
		from.Description = "Or: a ready policy."
		args = append(args, property{name: "from", schema: from}, property{name: "knobs", schema: described("object", "")})
	}
	return args
}

func practiceTool(g *game, role property) Tool {
	args := []property{
		{name: "opponent", schema: choice(g.Opponents.Values, opponentBudget, "See topic modes.")},
		{name: "ticks", schema: between(1, g.Practice.MaxTicks, "")},
		{name: "seed", schema: atLeast(0, "")},
		{name: "allies", schema: described("string", "A bot tier, or policy.")},
		{name: "artifact", schema: described("object", "As for policy_deploy.")},
	}
	if g.MatchOptions != nil {
		args = append(args, property{name: "options", schema: described("object", "See topic modes.")})
	}
	args = append(args,
		property{name: "delayTicks", schema: atLeast(0, "")},
		property{name: "handle", schema: described("string", "Of a run still going.")},
		property{name: "cancel", schema: described("boolean", "")},
		role,
	)
	return Tool{
		Name: "practice_run", Title: "Practise",
		Description: "Play your policy against a bot; needs opponent and ticks.",
		InputSchema: closedObject(args...).json(),
	}
}
