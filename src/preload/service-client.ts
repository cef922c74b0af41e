import type { Reply, Request, ServiceMessage } from '../protocol/rpc.ts';

const INTERRUPTED: Reply = { failure: { message: 'The simulation process stopped before it answered.', problems: [] } };

/** The page's end of the line to the service. Calls made before there is a line wait for one. */
export class ServiceClient {
  readonly #unanswered = new Map<number, (reply: Reply) => void>();
  readonly #listeners = new Set<{ notice: string; listener: (payload: unknown) => void }>();
  #unsent: Request[] = [];
  #port: MessagePort | undefined;
  #nextId = 1;

  /** A second port means a new service, which will never answer what its predecessor was asked. */
  connect(port: MessagePort): void {
    if (this.#port) {
      this.#port.close();
      for (const id of this.#unanswered.keys()) this.#answer(id, INTERRUPTED);
    }
    this.#port = port;
    port.onmessage = ({ data }: MessageEvent<ServiceMessage>) => this.#receive(data);
    for (const request of this.#unsent) port.postMessage(request);
    this.#unsent = [];
  }

  call(name: string, parameters: unknown): Promise<Reply> {
    const request = { id: this.#nextId++, name, parameters };
    if (this.#port) this.#port.postMessage(request);
    else this.#unsent.push(request);
    return new Promise((resolve) => this.#unanswered.set(request.id, resolve));
  }

  on(notice: string, listener: (payload: unknown) => void): () => void {
    const entry = { notice, listener };
    this.#listeners.add(entry);
    return () => void this.#listeners.delete(entry);
  }

  #receive(message: ServiceMessage): void {
    if ('id' in message) {
      const { id, ...reply } = message;
      this.#answer(id, reply);
      return;
    }
    for (const { notice, listener } of this.#listeners) if (notice === message.notice) listener(message.payload);
  }

  #answer(id: number, reply: Reply): void {
    this.#unanswered.get(id)?.(reply);
    this.#unanswered.delete(id);
  }
}
