// Drives every case of the patched interpreter, and the cases next to them that it must leave alone.
// Evaluates to a function that returns one line for each result. Any correct engine gives the same lines.
(() => {
  const object = { valueOf: () => 7 }, array = [1, 2], symbol = Symbol("s");
  const values = [0, 1, -1, 2, 5, 31, 32, 33, -5, 127, 128, -129, 40000, 65536, 2147483647, -2147483648, 2147483648, 4294967295,
    -0, 0.5, -1.5, 1e10, 1e18, -1e18, 1e19, 2 ** 53, Infinity, -Infinity, NaN, 0.5 * 4, true, false, null, undefined,
    "", "1", "a", "ab", "a" + String.fromCharCode(98), "ac", "é", "€", "€a".slice(1), "x".repeat(70), "x".repeat(69) + "x",
    "y".repeat(600) + "z".repeat(600), 1n, 2n ** 70n, 2n ** 70n, object, {}, array, symbol];
  // Engines differ in how few digits they print by default.
  const digits = (v) => Object.is(v, -0) ? "-0" : v.toPrecision(17);
  const show = (v) => typeof v + ":" + (typeof v === "number" ? digits(v) : String(v).slice(0, 80));
  const attempt = (f, ...args) => { try { return show(f(...args)); } catch (e) { return "threw " + (e.name ?? e); } };

  const binary = [], unary = [];
  for (const op of ["+", "-", "*", "/", "%", "&", "|", "^", ">>>", "<", "<=", ">", ">=", "==", "!=", "===", "!==", "&&", "||", "??"]) {
    binary.push(`return a ${op} b`, `if (a ${op} b) return 1; return 2`);
  }
  binary.push("var s = a; s += b; return s", "return typeof b === 'bigint' ? 0 : [a << b, a >> b]",
    "let n = 0; do { n++; } while (n < 3 && a < b); return n", "return a?.[b]", "a = b; return a", "let c; return (c = a, c = b)");
  unary.push("return -a", "return !a", "return ++a", "return --a", "return [a++, a]", "return [a--, a]", "var i = a; i++; return i",
    "var i = a; i--; return i", "return a === undefined", "return a === null", "return a ?? 3", "return a ? 1 : 2", "return a.length",
    "return a.x", "return a.toString()", "return [Math.abs(a), Math.floor(a), Math.round(a), Math.sqrt(a)].map(v => 1 / v)",
    "return Math.max(a, 1) + Math.abs() + Math.abs(a, 2)", "return a()", "return 'aé€'[a] + 'abé'[a] + 'ab'[a]", "return [4, 5, , 6][a]",
    "const t = [1, 2]; if (a !== 4294967295) t[a] = 3; return t[0] + ' ' + t[1] + ' ' + t.length", "for (const v of a) return v",
    ...["Int8", "Uint8", "Uint8Clamped", "Int16", "Uint16", "Int32", "Uint32", "Float32", "Float64"].flatMap((kind) => [
      `const t = new ${kind}Array(3); t[1] = a; t[3] = 1; return [t[0], 1 / t[1], t[2], t[3], t[-1]]`,
      `const t = new ${kind}Array([7, 8]); return t[a]`]));

  const locals = Array.from({ length: 300 }, (_, i) => "v" + i);
  const filler = (n) => "n += 1;".repeat(n);
  const programs = [
    "return [1e6, 300, -300, 100, -100, -1, 7, 0.25, 'atom', '5', undefined, null, true, false]",
    `var ${locals.map((v, i) => `${v} = [${i}]`)}; v299 = v4 = v3 = v2 = v1 = v0 = v298; v5 = v6; return [v0, v1, v2, v3, v4, v5, v299, v280.length]`,
    "return (function (a, b, c, d, e) { e = d; d = c; c = b; b = a; a = {x: 1}; return [a.x, b, c, d, e]; })([1], [2], [3], [4], [5])",
    "var a = 1, b = 2, c = 3, d = 4, e = 5; return (() => { a = [b]; b = [c]; c = [d]; d = [e]; e = a; return [a, b, c, d, e]; })()",
    "x; let x", "x = 1; let x", "(() => x)(); let x", "(() => { x = 1; })(); let x", "x.y; let x", "const c = 1; c = 2", "return missing",
    "return typeof missing", "globalThis.g = 1; g = g + 1; return g", "'use strict'; undefined = 1", "'use strict'; absent = 1",
    ...[5, 60, 12000].map((n) => `let n = 0; for (let i = 0; i < 3; i++) { if (i < 1) { ${filler(n)} } else if (!(i > 1)) continue; } return n`),
    "const fs = []; for (let i = 0; i < 3; i++) fs.push(() => i); return fs.map(f => f())",
    "const o = {get x() { return 4; }, set y(v) { this.z = v; }}; o.y = 2; return [o.x, o.y, o.z, Object.create(o).x]",
    "const o = Object.freeze({x: 1}); o.x = 2; return o.x", "'use strict'; Object.freeze({x: 1}).x = 2",
    "const a = Object.freeze([1]); a[0] = 2; return a", "const a = [1, 2, 3]; a.length = 1; return [a, a[1], a.length]",
    "const p = new Proxy({}, {get: (_, k) => k}); return [p.x, Object.create(p).y, p[0], p.length]",
    "const o = Object.create(Object.create({x: [1]})); return [o.x, o.none, Object.create(null).x, [].none, new Int8Array(1).Infinity]",
    "const o = {}; for (let i = 0; i < 99; i++) o['k' + i] = i; delete o.k3; o.k50 = 'b'; return [o.k0, o.k3, o.k50, o.k98, o.k99]",
    "return JSON.stringify({a: 1, b: {c: []}, a: 2, 0: 1, get d() { return 1; }, d: 3, ['__proto__']: 4})",
    "return JSON.stringify({get d() { return 1; }, d: 3, e: 4, f: 5, g: 6, h: 7, __proto__: Object.prototype, i: 8})",
    "class A { constructor() { const o = {p: 1, q: 2}; delete o.p; return o; } } class B extends A { x = 1; y = 2; z = 3; } return Object.keys(new B)",
    "for (let i = 0; i < 99; i++) eval(`({k${i}: 1, x: 2})`); const a = {x: 1, y: 2}, b = {x: 1, y: 2}; delete a.x; Object.freeze(b); const c = {x: 3, y: 4}; c.x++; return JSON.stringify([a, b, c])",
    "const f = (x, y, z) => { let w = [x]; w += y; const g = () => [w, z]; z = 5; return g(); }, t = (x) => { try { return x(); } catch { return 'caught'; } }; return [f(1), f(1, 2, 3, 4), t(null), (() => {})()]",
    "function f(x, y) { x = [x]; return [arguments[0], arguments[2], arguments.length, y, new.target]; } return [f(1), f(1, 2, 3), new f(4).length]",
    "let i = 2147483646, s = '1', n = 0; i++; i++; s++; n = i--; return [i, s, n]",
    "class A { constructor() { return Object.preventExtensions({}); } } class B extends A { x = 1; } new B",
    "class A { x = [1]; m(a, b) { return this.x[0] + a + b; } } class B extends A { m() { return super.m(2, 3); } } return new B().m()",
    "const o = {n: 1, a: [1]}; o.n++; o.n += 2; o.a[0]++; o.a[0] *= 3; return [o.n, o.a, o.n = 9, o.a[0] = o]",
    "return (function () { arguments[0] = 2; return [arguments[0], arguments.length, ...arguments]; })(1)",
    "const a = [1, 2, 3], seen = []; for (const v of a) { seen.push(v); if (v === 1) a.pop(); if (v === 2) a.push(9); } return seen",
    "const [a, b, ...c] = [[1], , 3, 4]; return [a, b, c, ...[5, 6].keys(), ...[7].entries(), ...new Set([8]), ...'ab', ...new Int8Array(2)]",
    "const it = [1, 2].values(), seen = []; for (const k of [5, 6].keys()) seen.push(k); for (const v of it) break; return [seen, ...it]",
    "const next = [].values().next; for (const v of {[Symbol.iterator]: () => ({next})}) return v",
    "function* g() { let i = 0; try { while (i < 9) yield i++; } finally { yield 'end'; } } const it = g(); return [it.next().value, it.return().value]",
    "const f = (...a) => { throw a.length; }; try { [1].map(v => f({}, [v])); } catch (e) { try { return f([e]); } finally { e++; } }",
    "const f = (n) => n ? f(n - 1) : 'done', g = function () { return this; }; return [f(50), g.call(3), f.bind(null, 1)(), ({g}).g().g === g]",
    "const b = new ArrayBuffer(8, {maxByteLength: 8}), t = new Int32Array(b); t[1] = 5; b.resize(4); t[1] = 6; return [t[0], t[1]]",
    "const s = 'abca'; let t = s[0]; t += s[1]; t += 'c'; return [t, s[0], s[3], {a: 1}[s[0]], s[0] === s[3]]",
  ];

  const compiled = (sources, params) => sources.map((source) => [source.slice(0, 70), new Function(params, source)]);
  const binaries = compiled(binary, "a, b"), unaries = compiled(unary, "a"), wholes = compiled(programs, "");
  return () => [
    ...binaries.flatMap(([name, f]) => values.map((a) => `${name} | ${show(a)} | ${values.map((b) => attempt(f, a, b)).join()}`)),
    ...unaries.flatMap(([name, f]) => values.map((a) => `${name} | ${show(a)} | ${attempt(f, a)}`)),
    ...wholes.map(([name, f]) => `${name} | ${attempt(f)}`),
  ].join("\n");
})()
