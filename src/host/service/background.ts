/** The service's long work: jobs on worker threads, and the tasks that the window watches and may cancel. */
import { MessageChannel } from 'node:worker_threads';
import { Tinypool } from 'tinypool';
import { InputError } from '../../core/errors.ts';
import { TASKS, type TaskKind } from '../../protocol/compare.ts';
import { errorOf, type Reply } from '../../protocol/rpc.ts';
import type { Progress } from '../run/progress.ts';
import type { ServiceContext } from './feature.ts';
import { threadUrl } from '../threads.ts';
import type { Job, Jobs } from './jobs.thread.ts';

const NOTICE_INTERVAL_MS = 100;
const IDLE_THREAD_MS = 60_000;

export class Background {
  readonly #context: ServiceContext;
  readonly #tasks = new Map<TaskKind, { abort: AbortController; ended: Promise<unknown> }>();
  #pool: Tinypool | undefined;

  constructor(context: ServiceContext) {
    this.#context = context;
  }

  async job<Name extends keyof Jobs>(
    name: Name,
    request: Parameters<Jobs[Name]>[1],
    { signal, onProgress }: Progress = {},
  ): Promise<Awaited<ReturnType<Jobs[Name]>>> {
    // With a thread for each kind of task, a comparison never waits for one. They start only as they are needed.
    const filename = threadUrl(import.meta.url, 'jobs').href;
    this.#pool ??= new Tinypool({ filename, minThreads: 0, maxThreads: TASKS.length, idleTimeout: IDLE_THREAD_MS });
    const { port1: near, port2: port } = new MessageChannel();
    near.on('message', ([done, total]: [number, number]) => onProgress?.(done, total));
    signal?.addEventListener('abort', () => near.postMessage('abort'));
    if (signal?.aborted) near.postMessage('abort');
    try {
      const job: Job = { name, request, storeFile: this.#context.store.file, port };
      const reply: Reply<never> = await this.#pool.run(job, { transferList: [port] as never });
      if ('result' in reply) return reply.result;
      throw errorOf(reply.failure);
    } finally {
      near.close();
    }
  }

  async task<Result>(task: TaskKind, work: (progress: Progress) => Promise<Result>): Promise<Result> {
    if (this.#tasks.has(task)) throw new InputError('The last one is still running. Wait for it, or cancel it.');
    const abort = new AbortController();
    let noticedMs = -Infinity;
    const onProgress = (done: number, total: number): void => {
      if (performance.now() - noticedMs < NOTICE_INTERVAL_MS) return;
      noticedMs = performance.now();
      this.#context.notify('progress', { task, progress: { done, total } });
    };
    const ended = work({ signal: abort.signal, onProgress });
    this.#tasks.set(task, { abort, ended });
    try {
      return await ended;
    } finally {
      // Progress that was still on its way must not follow the notice of the end.
      noticedMs = Infinity;
      this.#tasks.delete(task);
      this.#context.notify('progress', { task, progress: null });
    }
  }

  cancel(task: TaskKind): void {
    this.#tasks.get(task)?.abort.abort();
  }

  async close(): Promise<void> {
    for (const task of TASKS) this.cancel(task);
    await Promise.allSettled([...this.#tasks.values()].map(({ ended }) => ended));
    await this.#pool?.destroy();
  }
}
