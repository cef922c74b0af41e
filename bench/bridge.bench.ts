/** Lockstep step calls against a bare ws echo, from the same client, each server in a process of its own. */
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { WebSocket } from 'ws';
import { PACKAGE_ROOT } from '../src/host/installation.ts';
import { FURROW } from './furrow.ts';
import { median, report, scratchFolder } from './measure.ts';

const CALLS = 10_000;
const ROUNDS = 7;
const CALL = JSON.stringify({ op: 'call_service', id: 'step', service: '/furrow/step', args: { steps: 1 } });
const DRIVE = [
  { op: 'publish', topic: '/vehicle/steering/cmd', msg: { cmd: 90, cmd_type: 2, enable: true } },
  { op: 'publish', topic: '/vehicle/ulc/cmd', msg: { cmd: 3, cmd_type: 1, enable: true } },
].map((operation) => JSON.stringify(operation));

const ECHO = `
  import { WebSocketServer } from 'ws';
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 }, () => console.error('ws://127.0.0.1:' + server.address().port));
  server.on('connection', (socket) => socket.on('message', (data) => socket.send(data, { binary: false })));`;

const children: ChildProcess[] = [];

async function connect(...args: string[]): Promise<WebSocket> {
  const child = spawn(process.execPath, args, { cwd: PACKAGE_ROOT, stdio: ['ignore', 'ignore', 'pipe'] });
  children.push(child);
  const [said] = (await once(child.stderr, 'data')) as [Buffer];
  const address = /ws:\S+/.exec(said.toString())?.[0];
  if (!address) throw new Error(said.toString());
  const socket = new WebSocket(address);
  await once(socket, 'open');
  return socket;
}

/** Each call waits for the reply to the one before. */
async function callsPerS(socket: WebSocket, before: readonly string[] = []): Promise<number> {
  const startMs = performance.now();
  const done = Promise.withResolvers<void>();
  let left = CALLS;
  const call = (): void => {
    for (const text of before) socket.send(text);
    socket.send(CALL);
  };
  socket.on('message', (data: Buffer) => {
    const { op, result } = JSON.parse(data.toString()) as { op: string; result?: boolean };
    if (result === false) done.reject(new Error(data.toString()));
    else if (op === 'publish') return;
    else if (--left > 0) call();
    else done.resolve();
  });
  call();
  await done.promise;
  socket.removeAllListeners('message');
  return (1000 * CALLS) / (performance.now() - startMs);
}

const folder = scratchFolder();
try {
  const scenario = join(folder, 'lockstep.json');
  writeFileSync(scenario, JSON.stringify({ delivery: 'lockstep', durationS: 3600 }));
  const echo = await connect('--input-type=module', '--eval', ECHO);
  const furrow = await connect(FURROW, 'serve', scenario, '--port', '0', '--store', join(folder, 'runs.db'));

  const rounds: { echo: number; step: number }[] = [];
  for (let round = 0; round < ROUNDS; round++)
    rounds.push({ echo: await callsPerS(echo), step: await callsPerS(furrow) });
  const ratio = median(rounds.map((round) => round.step / round.echo));
  report('Bare ws echo', `${median(rounds.map((round) => round.echo)).toFixed(0)} calls/s`);
  report('/furrow/step, one step a call, saved', `${median(rounds.map((round) => round.step)).toFixed(0)} calls/s`);
  report('  against the echo (at least 0.5)', ratio.toFixed(2), ratio >= 0.5);

  furrow.send(JSON.stringify({ op: 'publish', topic: '/vehicle/enable' }));
  furrow.send(JSON.stringify({ op: 'subscribe', topic: '/furrow/odom' }));
  await callsPerS(furrow, DRIVE);
  report('With two commands in and odometry out', `${(await callsPerS(furrow, DRIVE)).toFixed(0)} calls/s`);
} finally {
  const running = children.filter((child) => child.exitCode === null);
  await Promise.all(running.map((child) => (child.kill(), once(child, 'exit'))));
}
