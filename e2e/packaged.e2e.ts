import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { sandboxFlags } from '../src/host/electron/binary.ts';
import { PACKAGE_ROOT } from '../src/host/installation.ts';
import { expect, test } from './harness.ts';

const run = promisify(execFile);

// The other platforms' installers have to be run to be unpacked.
if (process.platform === 'linux') {
  test('the .deb and the archive work outside the checkout, with no Node', async ({ furrow }) => {
    test.slow();
    const within = (...segments: string[]): string => join(furrow.folder, ...segments);
    const packageScript = [join(PACKAGE_ROOT, 'scripts', 'package.ts'), '--quick', '--out', within('dist')];
    await run(process.execPath, packageScript, { cwd: PACKAGE_ROOT });
    const built = (suffix: string): string =>
      within(
        'dist',
        readdirSync(within('dist')).find((name) => name.endsWith(suffix))!,
      );
    await Promise.all([
      run('dpkg-deb', ['-x', built('.deb'), within('deb')]),
      run('tar', ['-xf', built('.tar.gz'), '-C', furrow.folder]),
    ]);

    const listing = (await run('dpkg-deb', ['-c', built('.deb')])).stdout;
    expect(listing).toMatch(/-rwsr-xr-x root\/root .*chrome-sandbox/);
    expect(listing).toContain('apps/furrow.png');
    expect(readFileSync(within('deb/usr/share/applications/furrow.desktop'), 'utf8')).not.toContain('no-sandbox');

    await test.step('the fuses keep injected code and debuggers out', async () => {
      const env = { ...furrow.env, HOME: furrow.folder, NODE_OPTIONS: '--require=./missing.cjs' };
      const args = [...sandboxFlags(), '--inspect=0', `--user-data-dir=${furrow.userData}`];
      const launched = run(within('furrow/furrow-app'), args, { env });
      try {
        await expect.poll(() => existsSync(furrow.store)).toBe(true);
      } finally {
        launched.child.kill();
      }
      expect((await launched).stderr).not.toContain('Debugger listening');
    });

    mkdirSync(within('path'));
    for (const tool of ['dirname', 'readlink']) symlinkSync(`/usr/bin/${tool}`, within('path', tool));
    const scenario = furrow.write('scenario.json', { durationS: 2, link: { jitterMs: 5 } });
    const { stateHash } = JSON.parse((await furrow.cli('run', scenario, '--no-save', '--json')).stdout);

    for (const command of [within('deb/usr/bin/furrow'), within('furrow/furrow')]) {
      const home = within(command.includes('/usr/bin/') ? 'deb-home' : 'archive-home');
      const { DISPLAY, XAUTHORITY } = process.env;
      const options = { cwd: furrow.folder, env: { HOME: home, PATH: within('path'), DISPLAY, XAUTHORITY } };
      const cli = async (...args: string[]) => JSON.parse((await run(command, [...args, '--json'], options)).stdout);
      mkdirSync(home);

      // A first launch runs an example, which shows that the page, the service, its thread and SQLite all work.
      const window = spawn(command, [], { ...options, stdio: 'ignore' });
      const exited = once(window, 'exit');
      try {
        await expect.poll(async () => (await cli('list'))[0]?.steps ?? 0).toBeGreaterThan(120);
      } finally {
        window.kill();
      }
      expect(await exited).toEqual([0, null]);
      expect(readFileSync(join(home, '.config/Furrow/logs/furrow.log'), 'utf8')).not.toMatch(
        / window: |Error|failed|stopped/,
      );

      expect(await cli('verify', (await cli('list'))[0].id)).toMatchObject({ verified: true });
      expect(await cli('run', scenario)).toMatchObject({ stateHash });
      expect(await cli('sweep', scenario, '--vary', 'link.delayMs=0,10')).toHaveLength(2);
    }

    await test.step('programs find their clients, and the one in TypeScript needs no Node', async () => {
      const python = (await run('python3', ['-c', 'import sys; print(sys.executable, end="")'])).stdout;
      symlinkSync(python, within('path', 'python3'));
      symlinkSync('/usr/bin/mkfifo', within('path', 'mkfifo'));
      const options = { cwd: furrow.folder, env: { HOME: furrow.folder, PATH: within('path') } };
      const cli = async (...args: string[]) =>
        JSON.parse((await run(within('furrow/furrow'), [...args, '--json'], options)).stdout);
      for (const language of ['python', 'typescript']) {
        const made = await cli('init', language, '--language', language);
        const brief = ['--no-save', '--set', 'durationS=1', '--set', 'expect={}'];
        expect(await cli('run', made.scenario, ...brief)).toMatchObject({
          status: 'finished',
          program: { cycles: 50 },
        });
      }
    });
  });
}
