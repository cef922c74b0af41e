import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { temporaryFolder } from '../host/files.fixture.ts';
import { runCommandLine } from './program.ts';

export interface Outcome {
  readonly code: number;
  readonly stdout: string;
  readonly stderr: string;
}

/** The command line, run in this process on a folder and a store of its own. */
export class Terminal {
  readonly folder = temporaryFolder();
  readonly store = join(this.folder, 'runs.db');

  /** Writes a file as JSON unless it is text, and returns its path. */
  write(name: string, contents: string | object): string {
    const path = join(this.folder, name);
    writeFileSync(path, typeof contents === 'string' ? contents : JSON.stringify(contents));
    return path;
  }

  async furrow(...args: string[]): Promise<Outcome> {
    const written = { stdout: '', stderr: '' };
    const into = (name: keyof typeof written): Writable =>
      new Writable({
        write(text, _encoding, done): void {
          written[name] += text;
          done();
        },
      });
    const code = await runCommandLine(['--store', this.store, ...args], {
      stdout: into('stdout'),
      stderr: into('stderr'),
    });
    return { code, ...written };
  }

  /** What a command prints under `--json`. */
  async json(...args: string[]): Promise<ReturnType<typeof JSON.parse>> {
    const { stdout, stderr } = await this.furrow(...args, '--json');
    if (!stdout) throw new Error(stderr);
    return JSON.parse(stdout);
  }
}
