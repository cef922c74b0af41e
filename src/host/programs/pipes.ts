/** The descriptors over which a simulating thread talks to a program, with no event loop in between. */
import { execFileSync, type ChildProcess } from 'node:child_process';
import { closeSync, constants, openSync, rmSync, writeSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { once } from 'node:events';
import { basename, join } from 'node:path';

const { O_RDONLY, O_WRONLY, O_RDWR, O_NONBLOCK } = constants;

/** No JSON has this byte. It is slipped into the program's output to end a read, which can have no time limit. */
const TICK = Buffer.of(0);

export interface Pipes {
  /** A write may take less than it is given, or throw EAGAIN. A read blocks. */
  readonly toProgram: number;
  readonly fromProgram: number;
  /** Its standard input and output, for `spawn`. */
  readonly stdio: readonly [number | 'pipe', number | 'pipe'];
  attach(child: ChildProcess): void;
  tick(): void;
  endInput(): void;
  close(): void;
}

/** `folder` is private, and may be removed once this has resolved. */
export function openPipes(folder: string): Promise<Pipes> | Pipes {
  return process.platform === 'win32' ? relayed(folder) : fifos(folder);
}

function fifos(folder: string): Pipes {
  const [input, output] = [join(folder, 'in'), join(folder, 'out')];
  execFileSync('mkfifo', [input, output]);
  // Opening one end waits for the other, unless that is open already. Held open, it also keeps a write from failing.
  const held = openSync(input, O_RDONLY | O_NONBLOCK);
  const toProgram = openSync(input, O_WRONLY | O_NONBLOCK);
  const fromProgram = openSync(output, O_RDWR);
  const ticks = openSync(output, O_WRONLY | O_NONBLOCK);
  const stdio = [openSync(input, O_RDONLY), openSync(output, O_WRONLY)] as const;
  for (const path of [input, output]) rmSync(path);
  return {
    ...{ toProgram, fromProgram, stdio },
    attach: () => {},
    tick() {
      try {
        writeSync(ticks, TICK);
      } catch {
        // It is full, so no read is waiting.
      }
    },
    endInput: () => closeSync(toProgram),
    close: () => [held, fromProgram, ticks, ...stdio].forEach((fd) => closeSync(fd)),
  };
}

/** Windows has no FIFO that a child can inherit, so this thread passes the bytes on through a named pipe. */
async function relayed(folder: string): Promise<Pipes> {
  const name = `\\\\.\\pipe\\${basename(folder)}`;
  const server = createServer();
  await once(server.listen(name), 'listening');
  const fd = openSync(name, 'r+');
  const [socket] = (await once(server, 'connection')) as [Socket];
  server.close();
  let input: ChildProcess['stdin'] = null;
  const ignore = (): void => {};
  socket.on('error', ignore);
  return {
    ...{ toProgram: fd, fromProgram: fd, stdio: ['pipe', 'pipe'] },
    attach(child) {
      input = child.stdin?.on('error', ignore) ?? null;
      socket.on('data', (bytes) => input?.write(bytes));
      child.stdout?.pipe(socket, { end: false });
    },
    tick: () => void socket.write(TICK),
    endInput: () => void input?.end(),
    close() {
      socket.destroy();
      closeSync(fd);
    },
  };
}
