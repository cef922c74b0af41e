import { z } from 'zod';
import { InputError } from '../../core/errors.ts';
import { CALLS, type CallName } from '../../protocol/api.ts';
import { failureOf, request, type ServiceMessage } from '../../protocol/rpc.ts';
import { Trust, type AskTrust } from '../programs/trust.ts';
import { StoreError } from '../store/store-error.ts';
import { openStore, type Store } from '../store/store.ts';
import type { Feature, ServiceContext } from './feature.ts';
import { GrantedFiles } from '../granted-files.ts';

type Send = (message: ServiceMessage) => void;
type Handler = (parameters: unknown) => unknown;

interface Running {
  readonly store: Store;
  readonly features: readonly Feature[];
  readonly handlers: ReadonlyMap<string, Handler>;
}

/** Checks each message from the window, and passes it to the feature that handles it. */
export class Server {
  readonly files = new GrantedFiles();
  readonly trust: Trust;
  readonly #makers: readonly ((context: ServiceContext) => Feature)[];
  readonly #storeFile: string | undefined;
  #running: Running | undefined;
  #send: Send | undefined;

  constructor(
    features: readonly ((context: ServiceContext) => Feature)[],
    storeFile?: string,
    askTrust: AskTrust = async () => false,
  ) {
    this.trust = new Trust(askTrust);
    this.#makers = features;
    this.#storeFile = storeFile;
  }

  /** Notices go to the newest page. Returns the receiver of its messages, whose replies go to that page alone. */
  connect(send: Send): (message: unknown) => Promise<void> {
    this.#send = send;
    return async (message) => {
      const { data } = request.safeParse(message);
      if (!data) return;
      try {
        send({ id: data.id, result: await this.#dispatch(data.name, data.parameters) });
      } catch (error) {
        if (!(error instanceof InputError))
          console.error(`${data.name} failed:`, error instanceof StoreError ? error.message : error);
        send({ id: data.id, failure: failureOf(error) });
      }
    };
  }

  suspend(): void {
    for (const feature of this.#running?.features ?? []) feature.suspend?.();
  }

  async close(): Promise<void> {
    const closed = await Promise.allSettled(this.#running?.features.map(async (feature) => feature.close?.()) ?? []);
    for (const outcome of closed) if (outcome.status === 'rejected') console.error(outcome.reason);
    this.#running?.store.close();
  }

  #dispatch(name: string, parameters: unknown): unknown {
    this.#running ??= this.#start();
    const handler = this.#running.handlers.get(name);
    if (!handler) throw new InputError(`There is no call named "${name}".`);
    const checked = CALLS[name as CallName].parameters.safeParse(parameters);
    if (!checked.success) throw new InputError(`Bad parameters for "${name}". ${z.prettifyError(checked.error)}`);
    return handler(checked.data);
  }

  /** While the store cannot be opened, each call tries again and fails with the reason. */
  #start(): Running {
    const store = openStore(this.#storeFile);
    const context: ServiceContext = {
      store,
      files: this.files,
      trust: this.trust,
      notify: (notice, payload) => this.#send?.({ notice, payload }),
    };
    const features = this.#makers.map((make) => make(context));
    const handlers = new Map(features.flatMap((feature) => Object.entries(feature.handlers) as [string, Handler][]));
    return { store, features, handlers };
  }
}
