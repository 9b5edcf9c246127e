// Package policyrunner runs players' policies, which are strangers' code, inside the worker's process.
//
// An Engine is opened once per process. Load gives an Instance: one policy with memory of its own, which sees
// nothing but what is handed to it and can do nothing but return intents and log lines. A Runner adds the rule for
// restarts, and is what a match uses. Its Memory and Restore carry a policy's state from one process to another.
//
// Budgets are counted in fuel and never in time, so the same policy, seed and observations give the same
// results, errors and fuel on any machine under any load.
//
// What a failure costs:
//   - threw, bad_output and an ordinary timeout lose that call's intents. The instance and its state are kept.
//   - memory_limit, a timeout inside a built-in that cannot be interrupted, and a trap in the engine kill the
//     instance, because its memory may be half written.
//   - A WASM policy cannot be unwound, so every timeout and trap kills it.
//   - An observation that fails its schema never reaches the policy.
//
// The subpackages are wasm and wat (reading and writing modules), fuel (metering any module), tune (rewrites for
// speed), cow (memory images), quickjs (the JavaScript engine) and wasmguest (strangers' own modules).
// This package holds the ABI and the budgets.
//
// Build turns an Artifact, which an author sends, into a Program, which is stored and loaded. What that takes
// beyond fuel's reach is in bundle (modules) and knobs (starters' settings), and runs through child.
package policyrunner
