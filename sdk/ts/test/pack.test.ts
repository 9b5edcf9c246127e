import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { test } from 'node:test';

const programs = {
  // It has no DOM types, so the kit's declarations must need none.
  connect: [['es2022'], `import { kickoffPrompt, type ConsentCommander } from '@seatline/connect';
    const commander: Pick<ConsentCommander, 'roles'> = { roles: ['scout'] };
    export default kickoffPrompt({ gameTitle: 'Tag', roles: commander.roles }).includes('role/scout');`],
  console: [['es2022', 'dom'], `import { createPlayerConsole } from '@seatline/console';
    const snapshot = await createPlayerConsole({ url: 'https://play.example', credential: () => undefined }).refresh();
    // @ts-expect-error An int64 is a string.
    snapshot.seat?.tick satisfies number | undefined;
    export default snapshot.error?.code === 'unauthenticated';`],
} as const;

for (const [name, [lib, source]] of Object.entries(programs)) {
  test(`@seatline/${name} works alone in an empty project`, (t) => {
    const project = mkdtempSync(join(tmpdir(), 'seatline-pack-'));
    t.after(() => rmSync(project, { recursive: true }));
    const run = (program: string, ...args: string[]) => execFileSync(program, args, { cwd: project, encoding: 'utf8' }).trim();
    writeFileSync(join(project, 'package.json'), '{"type":"module"}');
    writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions: { strict: true, module: 'nodenext', lib, types: [] } }));
    writeFileSync(join(project, 'main.ts'), source);

    // Other tests are reading the built files, so prepack must not write them again.
    const tarball = run('npm', 'pack', '--silent', '--ignore-scripts', resolve(name));
    run('npm', 'install', '--silent', '--offline', `./${tarball}`);
    assert.deepEqual(readdirSync(join(project, 'node_modules/@seatline')), [name]);
    run(resolve('node_modules/.bin/tsc'));
    assert.equal(run('node', '-e', 'import("./main.js").then((main) => console.log(String(main.default)))'), 'true');
  });
}
