import type { CallName, Notices, ParametersOf, ResultOf } from './api.ts';
import type { Desktop } from './desktop.ts';
import type { Reply } from './rpc.ts';

/** All that the page can reach outside its sandbox, as `window.furrow`. */
export interface FurrowApi {
  /** Never rejects: a failure, even the death of the service, comes back as data. */
  call<Name extends CallName>(name: Name, parameters: ParametersOf<Name>): Promise<Reply<ResultOf<Name>>>;
  /** Returns the way to stop listening. */
  on<Name extends keyof Notices>(notice: Name, listener: (payload: Notices[Name]) => void): () => void;
  readonly desktop: Desktop;
}

declare global {
  interface Window {
    readonly furrow: FurrowApi;
  }
}
