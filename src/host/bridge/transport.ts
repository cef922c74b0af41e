/** The two ways to reach a controller: listen for it, or join the rosbridge_server that it already uses. */
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import { isIP, type AddressInfo } from 'node:net';
import { WebSocket, WebSocketServer } from 'ws';
import { InputError, messageOf } from '../../core/errors.ts';
import type { BridgeStatus } from '../../protocol/bridge.ts';
import { show } from '../../core/ros/check.ts';
import { REPORTS } from '../../core/ros/reports.ts';
import type { Endpoint } from './endpoint.ts';
import { INPUTS, serviceName } from './graph.ts';
import { LIMITS } from './limits.ts';
import { SERVICES, type BridgeSettings } from './messages.ts';

export interface Transport {
  status(): Pick<BridgeStatus, 'mode' | 'address' | 'trouble' | 'caution'>;
  /** Sends what is still buffered, for a moment at most. */
  close(): Promise<void>;
}

const SOCKET_OPTIONS = { maxPayload: LIMITS.frameBytes, perMessageDeflate: false, skipUTF8Validation: true };
const GOODBYE_MS = 1000;
const RETRY_MS = { first: 250, longest: 2000 };
const HEARTBEAT_MS = 5000;

export async function listen(endpoint: Endpoint, { host, port, origins }: BridgeSettings): Promise<Transport> {
  const http = createServer((_request, response) => response.writeHead(426).end('This is a rosbridge WebSocket.\n'));
  http.listen(port, host);
  await once(http, 'listening').catch((error: unknown) => Promise.reject(cannotListen(error, host, port)));

  const server = new WebSocketServer({
    ...SOCKET_OPTIONS,
    server: http,
    verifyClient({ req: request }, done) {
      const refusal = refusalOf(request, origins, endpoint.peers.size);
      if (refusal) endpoint.refused(refusal);
      done(!refusal, 403);
    },
  });
  server.on('connection', (socket, { socket: { remoteAddress, remotePort } }) => {
    endpoint.attach(socket, `${remoteAddress}:${remotePort}`);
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
      await Promise.all([...server.clients].map(sayGoodbye));
      server.close();
      http.closeAllConnections();
    },
  };
}

/** Keeps a connection to `address`, however often it drops. */
export function join(endpoint: Endpoint, address: string): Transport {
  const url = URL.parse(address);
  if (!url || url.hash) {
    throw new InputError([
      { key: 'bridge.connect', message: `${show(address)} is not an address like ws://localhost:9090.` },
    ]);
  }
  const shown = `${url.protocol}//${url.host}${url.pathname.replace(/\/$/, '')}`;
  let trouble: string | null = 'Connecting.';
  let waitMs = RETRY_MS.first;
  let retry: NodeJS.Timeout | undefined;
  let socket: WebSocket;

  const reconnect = (): void => {
    trouble ??= 'The server closed the connection. Trying again.';
    retry = setTimeout(connect, waitMs);
    waitMs = Math.min(2 * waitMs, RETRY_MS.longest);
  };
  function connect(): void {
    socket = new WebSocket(address, { ...SOCKET_OPTIONS, handshakeTimeout: HEARTBEAT_MS });
    socket.on('error', (error: NodeJS.ErrnoException) => {
      trouble = `No connection (${error.code ?? error.message}). Is rosbridge_server running there? Trying again.`;
    });
    socket.on('close', reconnect);
    socket.on('open', () => {
      [trouble, waitMs] = [null, RETRY_MS.first];
      introduce(endpoint, socket, shown);
      dropWhenSilent(socket);
    });
  }
  connect();

  const caution =
    'Furrow acts as the vehicle on that ROS graph. Never share it with a real vehicle: your commands would drive both.';
  return {
    status: () => ({ mode: 'client', address: shown, trouble, caution }),
    async close() {
      clearTimeout(retry);
      socket.off('close', reconnect);
      await sayGoodbye(socket);
    },
  };
}

/** Commands are asked for as CBOR, because the stock server turns NaN and Infinity into null in JSON. */
function introduce(endpoint: Endpoint, socket: WebSocket, address: string): void {
  const peer = endpoint.attach(socket, address, true);
  for (const { topic, type } of REPORTS) peer.send({ op: 'advertise', topic, type });
  for (const [topic, { type, kind }] of INPUTS)
    if (kind) peer.send({ op: 'subscribe', topic, type, compression: 'cbor' });
  for (const service of SERVICES) {
    peer.send({ op: 'advertise_service', service: serviceName(service), type: 'std_srvs/srv/Trigger' });
  }
}

/** A server that loses power or its network never closes the connection. */
function dropWhenSilent(socket: WebSocket): void {
  let unanswered = 0;
  const timer = setInterval(() => (++unanswered > 2 ? socket.terminate() : socket.ping()), HEARTBEAT_MS);
  socket.on('pong', () => (unanswered = 0));
  socket.on('close', () => clearInterval(timer));
}

function sayGoodbye(socket: WebSocket): Promise<void> {
  if (socket.readyState === WebSocket.CLOSED) return Promise.resolve();
  const timer = setTimeout(() => socket.terminate(), GOODBYE_MS);
  socket.close(1000, 'The run is over.');
  return new Promise((resolve) => socket.once('close', () => resolve(clearTimeout(timer))));
}

/** Any web page can ask the browser to open a socket to loopback. Only its Origin tells it from a controller. */
function refusalOf({ headers }: IncomingMessage, origins: readonly string[], clients: number): string | undefined {
  if (clients >= LIMITS.clients) return `A connection was refused because ${LIMITS.clients} clients are connected.`;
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
