import { createReadStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { SingleBar } from 'cli-progress';
import { describeProblem, type Problem } from '../core/errors.ts';
import { parseSetting } from '../core/scenario/settings.ts';
import { describeSite } from '../core/scenario/site-checks.ts';
import { describeGrid } from '../core/world/describe-grid.ts';
import type { Progress } from '../host/run/progress.ts';
import type { LoadedScenario } from '../host/scenario/load.ts';
import { openStore, type Store } from '../host/store/store.ts';

export const Exit = { fine: 0, checkFailed: 1, badInput: 2, failed: 3, interrupted: 130 } as const;

/** As the value of `--out`. */
export const STANDARD_OUTPUT = '-';

/** Work that ends sooner than this shows no progress bar. */
const BAR_DELAY_MS = 300;

const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;

export interface GlobalOptions {
  readonly json?: boolean;
  readonly store?: string;
  readonly set?: readonly string[];
}

export type Streams = Readonly<Record<'stdout' | 'stderr', NodeJS.WritableStream & { isTTY?: boolean }>>;

/** What every command is given: the global options, the store, and the terminal. */
export class Cli {
  exitCode: number = Exit.fine;

  readonly #options: () => GlobalOptions;
  readonly #streams: Streams;
  readonly #stop = new AbortController();
  readonly #onSignal = (): void => this.#stop.abort();
  #store: Store | undefined;
  #bar: SingleBar | undefined;

  constructor(options: () => GlobalOptions, streams: Streams) {
    this.#options = options;
    this.#streams = streams;
  }

  get json(): boolean {
    return this.#options().json ?? false;
  }

  /** Undefined for the default store. */
  get storeFile(): string | undefined {
    return this.#options().store || undefined;
  }

  /** The values of `--set`, by key. Of two for one key, the later wins. */
  get settings(): Record<string, unknown> {
    return Object.fromEntries((this.#options().set ?? []).map((setting) => parseSetting(setting)));
  }

  /** Once this has been asked for, Ctrl-C aborts it instead of ending the process. */
  get signal(): AbortSignal {
    for (const name of STOP_SIGNALS) process.off(name, this.#onSignal).on(name, this.#onSignal);
    return this.#stop.signal;
  }

  get interrupted(): boolean {
    return this.#stop.signal.aborted;
  }

  /** It is opened at the first call, so ask only once the input has proved good. */
  store(): Store {
    return (this.#store ??= openStore(this.storeFile));
  }

  /** Prints a command's result: `value` under `--json`, and otherwise the report. */
  print(value: unknown, report: () => string): void {
    this.#endBar();
    this.#streams.stdout.write(`${this.json ? JSON.stringify(value, null, 2) : printable(report())}\n`);
  }

  /** As `print`, for a JSON array that is too long to hold at once. */
  printEach(items: Iterable<unknown>, report: () => string): void {
    if (!this.json) return this.print(null, report);
    this.#endBar();
    let opening = '[';
    for (const item of items) {
      this.#streams.stdout.write(opening + JSON.stringify([item], null, 2).slice(1, -2));
      opening = ',';
    }
    this.#streams.stdout.write(opening === '[' ? '[]\n' : '\n]\n');
  }

  /** Has `write` fill the file that `--out` names. Standard output gets a copy of one, since some formats seek. */
  async output(out: string, write: (path: string) => Promise<void>): Promise<void> {
    if (out !== STANDARD_OUTPUT) return write(out);
    const folder = await mkdtemp(join(tmpdir(), 'furrow-out-'));
    try {
      await write(join(folder, 'out'));
      this.#endBar();
      await pipeline(createReadStream(join(folder, 'out')), this.#streams.stdout, { end: false });
    } catch (error) {
      // A reader such as "head" may have had enough.
      if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }

  /** A line for the user, on standard error. */
  note(text: string): void {
    this.#endBar();
    this.#streams.stderr.write(`${printable(text)}\n`);
  }

  warn(warnings: readonly Problem[]): void {
    for (const warning of warnings) this.note(`Warning: ${describeProblem(warning)}`);
  }

  /** Says what the files of a scenario turned out to hold. */
  loaded({ setup, warnings }: Pick<LoadedScenario, 'setup' | 'warnings'>): void {
    if (setup.terrain) this.note(describeGrid(setup.terrain));
    for (const line of describeSite(setup)) this.note(line);
    this.warn(warnings);
  }

  /** For long work: Ctrl-C aborts it, and on a terminal it draws a bar. */
  progress(label: string): Required<Progress> {
    this.#endBar();
    const stream = this.#streams.stderr;
    const shownFromMs = performance.now() + BAR_DELAY_MS;
    const onProgress = (done: number, total: number): void => {
      if (!stream.isTTY || performance.now() < shownFromMs) return;
      if (!this.#bar) {
        const format = `${label} {bar} {percentage}%, {eta_formatted} left`;
        const looks = { barCompleteChar: '█', barIncompleteChar: '░', barsize: 30, linewrap: true, etaBuffer: 100 };
        this.#bar = new SingleBar({ format, stream, clearOnComplete: true, ...looks });
        this.#bar.start(total, done);
      }
      this.#bar.setTotal(total);
      this.#bar.update(done);
    };
    return { signal: this.signal, onProgress };
  }

  close(): void {
    this.#endBar();
    this.#store?.close();
    for (const name of STOP_SIGNALS) process.off(name, this.#onSignal);
  }

  #endBar(): void {
    this.#bar?.stop();
    this.#bar = undefined;
  }
}

/** A run's name may come from a stranger's bundle, and must not steer the terminal. */
function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '�');
}
