// Follows a starter's bundle, whose exports are globals by now, and is called with the knobs as JSON.
(text) => {
  const made = createPolicy(JSON.parse(text));
  const policy = typeof made === "function" ? { think: made } : Object(made);
  for (const name of ["think", "init", "detail", "modes", "defaultDirective"]) {
    const value = policy[name];
    if (value !== undefined) globalThis[name] = typeof value === "function" ? value.bind(policy) : value;
  }
}
