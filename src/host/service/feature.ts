import type { CallName, CheckedParametersOf, Notices, ResultOf } from '../../protocol/api.ts';
import type { Trust } from '../programs/trust.ts';
import type { Store } from '../store/store.ts';
import type { GrantedFiles } from '../granted-files.ts';

export interface ServiceContext {
  readonly store: Store;
  readonly files: GrantedFiles;
  /** Before a call starts a run's program, it must await `trust.permit(run)`. */
  readonly trust: Trust;
  notify<Name extends keyof Notices>(notice: Name, payload: Notices[Name]): void;
}

/** Whatever a handler throws reaches the window as a failure, with an InputError's problems. */
export type Handlers = {
  readonly [Name in CallName]?: (parameters: CheckedParametersOf<Name>) => ResultOf<Name> | Promise<ResultOf<Name>>;
};

/** One part of the service. Features share a thread, so long work belongs in a worker. */
export interface Feature {
  readonly handlers: Handlers;
  /** The computer is going to sleep. */
  suspend?(): void;
  /** The app is quitting. The store stays open until every feature has closed. */
  close?(): void | Promise<void>;
}
