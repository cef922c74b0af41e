/** The entry of the utility process, which owns the store and the simulation. */
import type { MessagePortMain } from 'electron';
import { messageOf } from '../core/errors.ts';
import { FEATURES } from '../host/service/features.ts';
import { Server } from '../host/service/server.ts';
import type { FromService, ToService } from '../protocol/supervision.ts';

/** By folder, the questions that the user has not answered yet. */
const asked = new Map<string, PromiseWithResolvers<boolean>>();
const server = new Server(FEATURES, undefined, ({ folder, command }) => {
  if (!asked.has(folder)) {
    asked.set(folder, Promise.withResolvers());
    tell({ type: 'ask-trust', folder, command });
  }
  return asked.get(folder)!.promise;
});
let page: MessagePortMain | undefined;

function tell(message: FromService): void {
  process.parentPort.postMessage(message);
}

function connect(port: MessagePortMain): void {
  page?.close();
  page = port;
  const receive = server.connect((message) => port.postMessage(message));
  port.on('message', ({ data }) => void receive(data));
  port.start();
}

/** After an error that nothing caught, the state is unknown. Ending lets the supervisor start afresh. */
function fail(error: unknown): void {
  console.error(error);
  tell({ type: 'failed', message: messageOf(error) });
  setImmediate(() => process.exit(1));
}

process.on('uncaughtException', fail).on('unhandledRejection', fail);
// A terminal's Ctrl-C reaches every process of the app. This one waits to be told to save and quit.
process.on('SIGINT', () => {});

process.parentPort.on('message', ({ data, ports }) => {
  const message = data as ToService;
  switch (message.type) {
    case 'connect':
      return connect(ports[0]);
    case 'grant':
      server.files.add(message.grant);
      return tell({ type: 'granted', token: message.grant.token });
    case 'trust':
      if (message.trusted) server.trust.add(message.folder);
      asked.get(message.folder)?.resolve(message.trusted);
      return void asked.delete(message.folder);
    case 'suspend':
      return server.suspend();
    case 'quit':
      return void server.close().finally(() => process.exit(0));
  }
});
