// Package bundle joins JavaScript and TypeScript modules, held in memory, into one classic script with esbuild.
//
// The modules are a stranger's, and no import may leave them. A plugin answers for every import, but esbuild goes
// to the disk by itself for two things: an import or require of a computed path, which it expands as a glob, and a
// sourceMappingURL comment. So each module is first parsed alone and refused if it has the former, and gets a last
// comment that overrules the latter.
//
// Nothing here bounds time or memory. The service calls it in a child process, which cannot open files either.
package bundle
