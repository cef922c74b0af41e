/** Messages between the main process and the service that it supervises. The window cannot send these. */
import type { FileGrant } from './desktop.ts';

/** As the system's task manager shows it. */
export const SERVICE_NAME = 'Furrow simulation';

export type ToService =
  /** Carries the port of a newly loaded page, which replaces the previous one. */
  | { readonly type: 'connect' }
  | { readonly type: 'grant'; readonly grant: FileGrant }
  /** The user's answer to `ask-trust`, now or in an earlier launch. */
  | { readonly type: 'trust'; readonly folder: string; readonly trusted: boolean }
  /** The computer is going to sleep. */
  | { readonly type: 'suspend' }
  /** Save everything and exit. */
  | { readonly type: 'quit' };

export type FromService =
  | { readonly type: 'granted'; readonly token: string }
  /** A scenario in a folder that is not trusted yet names a program. */
  | { readonly type: 'ask-trust'; readonly folder: string; readonly command: readonly string[] }
  /** The service's last words. */
  | { readonly type: 'failed'; readonly message: string };
