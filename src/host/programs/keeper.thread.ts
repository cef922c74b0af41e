/**
 * Starts and ends the programs of one simulating thread. That thread blocks while it waits for an answer, so all that
 * needs an event loop is done here.
 */
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort } from 'node:worker_threads';
import { TICK_MS, type News, type StartOrder } from './keeper-messages.ts';
import { openPipes } from './pipes.ts';

/** Once its input has ended, a program has this long to finish by itself. */
const GRACE_MS = 1000;

const HAS_GROUPS = process.platform !== 'win32';

/**
 * Returns what ends a program and all that it started. A shell does that as soon as its own input closes, which it
 * also does when Furrow is killed. On Windows, Node puts its children in a job that ends with it.
 */
function guard(child: ChildProcess): () => unknown {
  if (!HAS_GROUPS) return () => child.kill();
  const script = 'read _; kill -s KILL -- "-$0"';
  const shell = spawn('/bin/sh', ['-c', script, String(child.pid)], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  // If this thread ended before it had seen the shell go, the shell would stay in the table of processes.
  const gone = new Promise((resolve) => shell.once('exit', resolve));
  return () => {
    shell.stdin.destroy();
    return gone;
  };
}

async function keep({ file, args, env, folder, port }: StartOrder, tell: (news: News) => void): Promise<void> {
  const over = once(port, 'message').then(([gently]) => gently as boolean);
  const scratch = mkdtempSync(join(tmpdir(), 'furrow-program-'));
  const tidy = (): void => rmSync(scratch, { recursive: true, force: true });
  const pipes = await openPipes(scratch);
  // A file is never full, and what was written to it before an answer is there to be read after it.
  const [errorsOut, errors] = ['a', 'r+'].map((mode) => openSync(join(scratch, 'errors'), mode));
  if (HAS_GROUPS) tidy();
  const ticker = setInterval(() => pipes.tick(), TICK_MS);
  let endInput = pipes.endInput;
  try {
    const child = spawn(file, args, {
      cwd: folder,
      env,
      stdio: [...pipes.stdio, errorsOut],
      detached: HAS_GROUPS,
      windowsHide: true,
    });
    if (child.pid === undefined) await once(child, 'spawn');
    const kill = guard(child);
    pipes.attach(child);
    tell({ kind: 'started', toProgram: pipes.toProgram, fromProgram: pipes.fromProgram, errors });
    const exited = once(child, 'close').then(([code, signal]) => tell({ kind: 'exited', code, signal }));

    const gently = await over;
    endInput();
    endInput = () => {};
    if (gently) await Promise.race([exited, sleep(GRACE_MS, undefined, { ref: false })]);
    await Promise.all([kill(), exited]);
  } finally {
    clearInterval(ticker);
    endInput();
    pipes.close();
    for (const fd of [errorsOut, errors]) closeSync(fd);
    tidy();
  }
}

parentPort!.on('message', (order: StartOrder) => {
  const tell = (news: News): void => {
    order.port.postMessage(news);
    Atomics.add(order.sent, 0, 1);
    Atomics.notify(order.sent, 0);
  };
  keep(order, tell)
    .then(() => tell({ kind: 'closed' }))
    .catch(({ code, message }: NodeJS.ErrnoException) => tell({ kind: 'unstarted', code, message }))
    .finally(() => order.port.close());
});
