import { onTestFinished, vi } from 'vitest';
import { IDLE_SESSION } from '../../protocol/session.ts';
import { EMPTY_DRAFT } from './draft.ts';
import { startUp } from './start-up.ts';
import { Workbench } from './workbench.ts';

/**
 * Like the real service, it obeys each call at once and in order, and its notices keep their order and come ahead of
 * any later reply. But nothing reaches the page until the test lets it, and replies come in whatever order it likes.
 */
export class FakeService {
  status = IDLE_SESSION;
  /** Newest first. */
  runs = [];
  /** The replies that are held back, oldest first. */
  held = [];
  #notices = [];
  #listeners = [];
  #made = 0;

  /** A test adds or replaces what it needs. */
  handlers = {
    'library.list': () => this.runs,
    'library.bin': () => [],
    'settings.get': () => null,
    'settings.set': () => undefined,
    'data.channels': () => [],
    'charts.layoutOf': () => null,
    'draft.check': () => ({ problems: [], warnings: [], scenario: null, parameters: {} }),
    'files.watch': () => undefined,
    'files.read': ({ file }) => ({ name: file, path: file, text: '{}' }),
    'draft.examples': () => [{ draft: draftOf('example') }],
    'draft.ofRun': ({ runId }) => draftOf(runId),
    'session.status': () => this.status,
    'session.breakpoints': () => this.status,
    'session.start': ({ paused }) => this.begin({ state: paused ? 'paused' : 'running' }),
    'session.play': () => this.report({ state: 'running' }),
    'session.pause': () => this.report({ state: 'paused' }),
    'session.step': ({ count }) => this.report({ state: 'paused', step: this.status.step + count }),
    'session.speed': ({ speed }) => this.report({ speed }),
  };

  call(name, parameters) {
    let reply;
    try {
      reply = { result: this.handlers[name](parameters) };
    } catch (error) {
      reply = { failure: { message: error.message, problems: [] } };
    }
    return new Promise((resolve) => this.held.push({ name, send: () => resolve(reply) }));
  }

  on(notice, listener) {
    this.#listeners.push({ notice, listener });
  }

  notify(name, payload) {
    this.#notices.push([name, payload]);
  }

  /** Saves a run. Their ids are run1, run2 and so on. */
  save(steps = 1200) {
    const number = ++this.#made;
    this.runs = [{ id: `run${number}`, number, name: 'Run', tags: [], summary: { steps, stepHz: 120 } }, ...this.runs];
    this.#notices.push(['library']);
    return this.runs[0].id;
  }

  begin(status) {
    return this.report({ runId: this.save(0), step: 0, totalSteps: 2400, ...status });
  }

  report(changes) {
    this.status = { ...this.status, ...changes };
    this.#notices.push(['session', this.status]);
    return this.status;
  }

  /** Delivers the notices so far, then one reply if it is given, and lets the page act on them. */
  async deliver(reply) {
    for (const [name, payload] of this.#notices.splice(0)) {
      for (const { notice, listener } of this.#listeners) if (notice === name) listener(payload);
    }
    this.held = this.held.filter((other) => other !== reply);
    reply?.send();
    await vi.advanceTimersByTimeAsync(0);
  }

  /** Delivers replies as `pick` chooses them, until it chooses none. By default the newest comes first. */
  async settle(pick = (held) => held.at(-1)) {
    await this.deliver();
    for (let reply = pick(this.held); reply; reply = pick(this.held)) await this.deliver(reply);
  }

  /** Delivers every reply but those to one call. */
  settleAllBut(name) {
    return this.settle((held) => held.find((reply) => reply.name !== name));
  }
}

export function draftOf(name) {
  return { ...EMPTY_DRAFT, scenarioText: JSON.stringify({ name }) };
}

/** A workbench that has begun to start up, on a fake clock. `stored` is the page's storage. */
export function openWorkbench(service, stored = new Map()) {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const workbench = new Workbench({
    service,
    desktop: { launchFiles: async () => [], onEvent() {}, setRunning() {} },
    storage: { getItem: (key) => stored.get(key) ?? null, setItem: (key, value) => stored.set(key, value) },
    toast: vi.fn(),
  });
  void startUp(workbench);
  return workbench;
}

/** A workbench at rest on run2, which is paused at step 100. run1 is saved. */
export async function pausedWorkbench() {
  const service = new FakeService();
  service.save();
  service.begin({ state: 'paused', step: 100 });
  const workbench = openWorkbench(service);
  await service.settle();
  return { service, workbench };
}
