import type { Pacer } from '../session/pacer.ts';
import type { Session } from '../session/session.ts';
import type { Bridge } from '../../bridge/bridge.ts';
import type { Feed } from '../../bridge/feed.ts';
import type { Arrival } from '../../bridge/messages.ts';

export interface LiveParts {
  readonly session: Session;
  readonly feed: Feed;
  readonly bridge: Pick<Bridge, 'post' | 'poll'>;
  /** Advances the session by one step, and publishes that step's reports. */
  readonly step: () => void;
  readonly hasClient: () => boolean;
  readonly isBacklogged: () => boolean;
}

/** Takes a live run's steps. The speed is the controller's or the real clock's, so there is none to set. */
export interface LivePacer extends Pick<Pacer, 'setPaused' | 'update' | 'stepPaused'> {
  command(arrival: Arrival & { kind: 'command' }): void;
  /**
   * Serves /furrow/step, and returns a promise only if it could not finish at once. `ownPause` says that any pause is
   * the client's own.
   */
  steps(count: number, ownPause: boolean): Promise<void> | undefined;
}
