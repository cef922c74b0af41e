/** What a simulating thread and the keeper of its programs say to each other. */
import type { MessagePort } from 'node:worker_threads';
import type { Invocation } from './environment.ts';

/** A read of a program's output returns at least this often. */
export const TICK_MS = 50;

export interface StartOrder extends Invocation {
  readonly folder: string;
  /** The keeper's news comes by it. Any message the other way says that the run is over. */
  readonly port: MessagePort;
  /** Counts the news, so that it can be waited for without an event loop. */
  readonly sent: Int32Array;
}

export type News =
  /** `errors` is a file that its standard error is appended to. */
  | { readonly kind: 'started'; readonly toProgram: number; readonly fromProgram: number; readonly errors: number }
  | { readonly kind: 'unstarted'; readonly code: string | undefined; readonly message: string }
  | { readonly kind: 'exited'; readonly code: number | null; readonly signal: string | null }
  | { readonly kind: 'closed' };
