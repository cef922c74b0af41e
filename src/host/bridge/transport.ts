/** Listens for controllers. join.ts and relay.ts go to them instead, on their ROS graph. */
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import { isIP, type AddressInfo, type Socket } from 'node:net';
import { WebSocket, WebSocketServer } from 'ws';
import { InputError, messageOf } from '../../core/errors.ts';
import type { BridgeStatus } from '../../protocol/bridge.ts';
import { show } from '../../core/ros/check.ts';
import type { Endpoint } from './endpoint.ts';
import { LIMITS } from './limits.ts';
import type { BridgeSettings } from './messages.ts';
import { attachSocket } from './socket.ts';

export interface Transport {
  status(): Pick<BridgeStatus, 'mode' | 'address' | 'trouble' | 'caution' | 'notes'> &
    Partial<Pick<BridgeStatus, 'hints'>>;
  /** Sends what is still buffered, for a moment at most. */
  close(): Promise<void>;
}

export const SOCKET_OPTIONS = { maxPayload: LIMITS.frameBytes, perMessageDeflate: false, skipUTF8Validation: true };
const GOODBYE_MS = 1000;
const PING_MS = 1000;
const KEEP_ALIVE_MS = 5000;

export async function listen(endpoint: Endpoint, { host, port, origins }: BridgeSettings): Promise<Transport> {
  const http = createServer((_request, response) => response.writeHead(426).end('This is a rosbridge WebSocket.\n'));
  http.listen(port, host);
  await once(http, 'listening').catch((error: unknown) => Promise.reject(cannotListen(error, host, port)));

  const server: WebSocketServer = new WebSocketServer({
    ...SOCKET_OPTIONS,
    server: http,
    verifyClient({ req: request }, done) {
      const full = `A connection was refused because ${LIMITS.clients} clients are connected.`;
      const refusal = refusalOf(request, origins) ?? (makeRoom() ? undefined : full);
      if (refusal) endpoint.refused(refusal);
      done(!refusal, 403);
    },
  });
  const wires = new WeakMap<WebSocket, Socket>();
  const makeRoom = watchPulses(server);
  server.on('connection', (socket, { socket: wire, headers }) => {
    wires.set(socket, wire);
    // The system then notices a computer that has lost its power or its network.
    wire.setKeepAlive(true, KEEP_ALIVE_MS);
    // roslibpy, which is built on Autobahn, prints a traceback for every status message.
    const kind = headers['user-agent']?.startsWith('AutobahnPython') ? 'quiet' : 'client';
    attachSocket(endpoint, socket, `${wire.remoteAddress}:${wire.remotePort}`, kind);
  });
  server.on('error', (error) => endpoint.refused(`A connection could not be accepted: ${error.message}.`));

  const bound = http.address() as AddressInfo;
  const address = `ws://${bound.family === 'IPv6' ? `[${bound.address}]` : bound.address}:${bound.port}`;
  const caution = isLoopback(bound.address)
    ? null
    : 'Any computer that can reach this address can drive the simulation. There is no password.';
  return {
    status: () => ({ mode: 'server', address, trouble: null, caution }),
    async close() {
      http.close();
      const goodbyes = [...server.clients].map(sayGoodbye);
      // roslibpy counts as connected until the wire closes, and prints a traceback for whatever it sends meanwhile.
      for (const socket of server.clients) wires.get(socket)?.end();
      await Promise.all(goodbyes);
      server.close();
      http.closeAllConnections();
    },
  };
}

/**
 * Pings each client, and gives a function that makes room for another if it can. A silent client is dropped only when
 * its place is needed, since a controller that is stopped in a debugger is silent too.
 */
function watchPulses(server: WebSocketServer): () => boolean {
  const heardMs = new WeakMap<WebSocket, number>();
  server.on('connection', (socket) => {
    const hear = (): void => void heardMs.set(socket, performance.now());
    socket.on('message', hear).on('pong', hear);
    hear();
  });
  const timer = setInterval(() => server.clients.forEach((socket) => socket.ping()), PING_MS);
  server.on('close', () => clearInterval(timer));
  return () => {
    const open = [...server.clients].filter(({ readyState }) => readyState === WebSocket.OPEN);
    const [quietest] = open.sort((a, b) => heardMs.get(a)! - heardMs.get(b)!);
    if (open.length < LIMITS.clients) return true;
    const isDead = performance.now() - heardMs.get(quietest)! > LIMITS.unresponsiveMs;
    if (isDead) quietest.terminate();
    return isDead;
  };
}

export function sayGoodbye(socket: WebSocket): Promise<void> {
  if (socket.readyState === WebSocket.CLOSED) return Promise.resolve();
  const timer = setTimeout(() => socket.terminate(), GOODBYE_MS);
  socket.close(1000, 'The run is over.');
  return new Promise((resolve) => socket.once('close', () => resolve(clearTimeout(timer))));
}

/** Any web page can ask the browser to open a socket to loopback. Only its Origin tells it from a controller. */
function refusalOf({ headers }: IncomingMessage, origins: readonly string[]): string | undefined {
  const origin = headers.origin ?? headers['sec-websocket-origin']?.toString();
  const trimmed = (text: string): string => text.toLowerCase().replace(/(?<=[^/])\/$/, '');
  // Desktop tools built on Electron send file://, which no site can.
  if (origin === undefined || origin === 'file://' || origins.map(trimmed).includes(trimmed(origin))) return undefined;
  const url = URL.parse(origin);
  // Some libraries send the server's own address. As a name that could be DNS rebinding; as a number it cannot.
  if (url && (isLoopback(url.hostname) || (url.host === headers.host && isIP(url.hostname)))) return undefined;
  return `A web page from ${show(origin)} was refused. If you trust it, add it to bridge.origins.`;
}

function isLoopback(host: string): boolean {
  return /^(localhost|127\.\d+\.\d+\.\d+|\[?::1\]?)$/.test(host);
}

function cannotListen(error: unknown, host: string, port: number): InputError {
  const { code } = error as NodeJS.ErrnoException;
  const remedy = 'choose another with --port or bridge.port. 0 picks a free one.';
  if (code === 'EADDRINUSE') {
    return new InputError(
      `Port ${port} is in use, perhaps by rosbridge_server or another Furrow. Stop that, or ${remedy}`,
    );
  }
  if (code === 'EACCES') return new InputError(`This user may not listen on port ${port}, so ${remedy}`);
  const message = `Furrow cannot listen on ${show(host)} (${code ?? messageOf(error)}). Give an address of this computer, such as 127.0.0.1.`;
  return new InputError([{ key: 'bridge.host', message }]);
}
