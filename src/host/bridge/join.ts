/** Client mode: Furrow joins a rosbridge_server, and acts as the vehicle on the ROS graph behind it. */
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocket } from 'ws';
import { InputError } from '../../core/errors.ts';
import { isObject, show } from '../../core/ros/check.ts';
import { isStreamed } from '../../core/ros/commands.ts';
import { REPORTS } from '../../core/ros/reports.ts';
import type { Endpoint } from './endpoint.ts';
import { INPUTS, OUTPUTS, serviceName } from './graph.ts';
import { SERVICES } from './messages.ts';
import type { Peer } from './peer.ts';
import { attachSocket } from './socket.ts';
import { sayGoodbye, SOCKET_OPTIONS, type Transport } from './transport.ts';

const RETRY_MS = { first: 250, longest: 2000 };
const HEARTBEAT_MS = 5000;
/** The stock server may hold reports up while it asks rosapi, so questions are spread out while a controller drives. */
const QUESTION_GAP_MS = 100;
const SURVEY_GAP_MS = 500;
const ANSWER_MS = 3000;
const WITHDRAW_MS = 2000;

const STREAMED_TOPICS = [...INPUTS].flatMap(([topic, { kind }]) => (kind && isStreamed(kind) ? topic : []));

export const SHARED_GRAPH =
  'Furrow acts as the vehicle on that ROS graph. Never share it with a real vehicle: your commands would drive both.';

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
  let peer: Peer | undefined;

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
      peer = attachSocket(endpoint, socket, shown, 'rosbridge');
      introduce(peer);
      void survey(endpoint, peer);
      dropWhenSilent(socket);
    });
  }
  connect();

  return {
    status: () => ({ mode: 'client', address: shown, trouble, caution: SHARED_GRAPH }),
    async close() {
      clearTimeout(retry);
      socket.off('close', reconnect);
      if (peer && socket.readyState === WebSocket.OPEN) await withdraw(peer);
      await sayGoodbye(socket);
    },
  };
}

/** Commands are asked for as CBOR, because the stock server turns NaN and Infinity into null in JSON. */
function introduce(peer: Peer): void {
  for (const [topic, type] of OUTPUTS) peer.send({ op: 'advertise', topic, type });
  for (const [topic, { type, kind }] of INPUTS)
    if (kind) peer.send({ op: 'subscribe', topic, type, compression: 'cbor' });
  for (const service of SERVICES) {
    peer.send({ op: 'advertise_service', service: serviceName(service), type: 'std_srvs/srv/Trigger' });
  }
}

/** The stock server would leave the services on the graph, and whoever called one would wait for ever. */
async function withdraw(peer: Peer): Promise<void> {
  for (const service of SERVICES) peer.send({ op: 'unadvertise_service', service: serviceName(service) });
  for (const topic of OUTPUTS.keys()) peer.send({ op: 'unadvertise', topic });
  // On a close it drops all that it has yet to act on. Any answer, even a refusal, shows that it has got this far.
  await peer.call('/rosapi/get_time', {}, WITHDRAW_MS);
}

/** Asks, over and over, who listens to each report and who commands. Where rosapi does not say, all is sent. */
async function survey(endpoint: Endpoint, peer: Peer): Promise<void> {
  const rest = (ms: number): Promise<void> => sleep(ms, undefined, { ref: false });
  const ask = async (who: 'subscribers' | 'publishers', topic: string): Promise<unknown[] | null> => {
    if (peer.isCommanding) await rest(QUESTION_GAP_MS);
    const values = await peer.call(`/rosapi/${who}`, { topic }, ANSWER_MS);
    return isObject(values) && Array.isArray(values[who]) ? values[who] : null;
  };
  const listeners = new Map<string, readonly unknown[]>();
  const listenAgain = async (): Promise<boolean> => {
    for (const { topic } of REPORTS) {
      const nodes = await ask('subscribers', topic);
      if (nodes === null) return false;
      const known = listeners.get(topic) ?? [];
      listeners.set(topic, nodes);
      if (nodes.length === 0) endpoint.unsubscribe(peer, topic);
      else if (nodes.some((node) => !known.includes(node))) endpoint.subscribe(peer, topic);
    }
    return true;
  };

  for (; endpoint.peers.has(peer); await rest(SURVEY_GAP_MS)) {
    if (await listenAgain()) {
      const writers = [];
      for (const topic of STREAMED_TOPICS) writers.push(await ask('publishers', topic));
      if (!writers.includes(null)) endpoint.sawWriters(peer, writers.flat().length > 0);
    } else {
      listeners.clear();
      for (const { topic } of REPORTS) if (!peer.subscriptions.has(topic)) endpoint.subscribe(peer, topic);
      await rest(ANSWER_MS);
    }
  }
}

/** A server that loses power or its network never closes the connection. */
function dropWhenSilent(socket: WebSocket): void {
  let unanswered = 0;
  const timer = setInterval(() => (++unanswered > 2 ? socket.terminate() : socket.ping()), HEARTBEAT_MS);
  socket.on('pong', () => (unanswered = 0));
  socket.on('close', () => clearInterval(timer));
}
