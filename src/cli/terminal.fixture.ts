import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { onTestFinished } from 'vitest';
import { runCommandLine } from './program.ts';

/** The command line in this process, with a folder and a store that last for one test. */
export class Terminal {
  readonly folder = mkdtempSync(join(tmpdir(), 'furrow-cli-'));
  readonly store = this.path('runs.sqlite');

  constructor() {
    onTestFinished(() => rmSync(this.folder, { recursive: true, force: true }));
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  /** Writes text, or anything else as JSON, and returns the path. */
  write(name: string, contents: unknown): string {
    writeFileSync(this.path(name), typeof contents === 'string' ? contents : JSON.stringify(contents));
    return this.path(name);
  }

  async run(...args: string[]): Promise<{ code: number; stdout: string; stderr: string }> {
    const written = { stdout: '', stderr: '' };
    const [stdout, stderr] = (['stdout', 'stderr'] as const).map(
      (name) =>
        new Writable({
          write(chunk, _encoding, done) {
            written[name] += chunk;
            done();
          },
        }),
    );
    return { code: await runCommandLine(['--store', this.store, ...args], { stdout, stderr }), ...written };
  }

  /** What the command printed under `--json`. */
  async json(...args: string[]) {
    const { stdout, stderr } = await this.run('--json', ...args);
    if (stdout === '') throw new Error(stderr);
    return JSON.parse(stdout);
  }
}
