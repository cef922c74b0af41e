import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';

const MAX_LOG_BYTES = 1_000_000;

/** An append-only text log. When it is full it becomes `furrow.log.1`, replacing the one before. */
export class Log {
  readonly file: string;
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
    this.file = join(folder, 'furrow.log');
  }

  /** Written at once, so that the line before a crash is on disk. */
  write(source: string, message: string): void {
    const line = `${new Date().toISOString()} ${source}: ${message.trimEnd()}\n`;
    try {
      mkdirSync(this.#folder, { recursive: true });
      const sizeBytes = statSync(this.file, { throwIfNoEntry: false })?.size ?? 0;
      if (sizeBytes > MAX_LOG_BYTES) renameSync(this.file, `${this.file}.1`);
      appendFileSync(this.file, line);
    } catch {
      // A full disk must not take the app down with it.
      process.stderr.write(line);
    }
  }
}
