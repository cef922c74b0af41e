/** A WebSocket as one of the endpoint's peers. */
import { decode } from 'cbor-x/decode';
import type { WebSocket } from 'ws';
import { messageOf } from '../../core/errors.ts';
import { isObject, show } from '../../core/ros/check.ts';
import { BadMessage, type RosMessage } from '../../core/ros/commands.ts';
import { parseLooseJson } from '../ros/json.ts';
import type { Endpoint } from './endpoint.ts';
import { LIMITS } from './limits.ts';
import type { Peer, PeerKind } from './peer.ts';

export function attachSocket(endpoint: Endpoint, socket: WebSocket, address: string, kind: PeerKind): Peer {
  const peer = endpoint.attach(socket, address, kind);
  socket.on('message', (data: Buffer, isBinary) => endpoint.receive(peer, () => parseOperation(data, isBinary)));
  socket.on('error', (error) => endpoint.complain(peer, `The connection failed: ${error.message}.`));
  socket.on('close', () => endpoint.detach(peer));
  return peer;
}

function parseOperation(data: Buffer, isBinary: boolean): RosMessage {
  if (data.length > LIMITS.messageBytes) {
    throw new BadMessage(`The message has ${data.length} bytes, and the limit is ${LIMITS.messageBytes}.`);
  }
  // A CBOR map begins with 0xa0 to 0xbf. Some clients send their JSON in binary frames.
  const isCbor = isBinary && data[0] >> 5 === 5;
  let operation: unknown;
  try {
    operation = isCbor ? decode(data) : parseLooseJson(data.toString());
  } catch (error) {
    throw new BadMessage(`The message is not ${isCbor ? 'CBOR' : 'JSON'}: ${messageOf(error)}`);
  }
  if (!isObject(operation)) throw new BadMessage(`A message must be an object with an "op", not ${show(operation)}.`);
  return operation;
}
