import type { Command } from 'commander';
import { serve } from '../../host/run/thread/serve.ts';
import { loadScenarioFile } from '../../host/scenario/load.ts';
import { describeCounts, type BridgeStatus } from '../../protocol/bridge.ts';
import { parseWhole } from '../arguments.ts';
import type { Cli } from '../cli.ts';
import { printRun } from '../report.ts';

export function define(command: Command, cli: Cli): void {
  command
    .argument('<scenario>', 'a scenario file; an outside controller takes the place of its own')
    .option('--port <number>', 'the port to listen on; 0 picks a free one (default: bridge.port, 9090)', parseWhole)
    .option('--connect <address>', 'do not listen: join this rosbridge_server as the vehicle')
    .action(async (file: string, { port, connect }: { port?: number; connect?: string }) => {
      const settings = {
        ...cli.settings,
        'controller.kind': 'bridge',
        ...(port !== undefined && { 'bridge.port': port, 'bridge.connect': null }),
        ...(connect !== undefined && { 'bridge.connect': connect }),
      };
      const { setup, warnings } = await loadScenarioFile(file, settings);
      cli.loaded({ setup, warnings });
      const news = new News(cli);
      const summary = await serve(cli.store(), setup, { signal: cli.signal, onStatus: (status) => news.tell(status) });
      news.close();
      printRun(cli, summary);
    });
}

/** Tells of each change once, on standard error. */
class News {
  readonly #cli: Cli;
  readonly #hints = new Set<string>();
  #last: BridgeStatus | null = null;

  constructor(cli: Cli) {
    this.#cli = cli;
  }

  tell(status: BridgeStatus): void {
    const { mode, address, lockstep, caution, trouble, clients, hints, lastError } = status;
    const last = this.#last;
    const note = (text: string): void => this.#cli.note(text);
    this.#last = status;
    if (!last)
      note(
        `${mode === 'server' ? 'Listening on' : 'Joining'} ${address}\nThe run is in ${lockstep ? 'lockstep' : 'real time'}. Ctrl-C ends and saves it.`,
      );
    if (!last && caution) note(`Warning: ${caution}`);
    if (last && trouble && trouble !== last.trouble) note(trouble);
    for (const client of clients) {
      if (!last?.clients.some(({ id }) => id === client.id))
        note(mode === 'server' ? `Client ${client.id} connected from ${client.address}.` : 'Connected.');
    }
    for (const { id } of mode === 'server' ? (last?.clients ?? []) : []) {
      if (!clients.some((client) => client.id === id)) note(`Client ${id} left.`);
    }
    for (const { id, text } of hints) {
      if (!this.#hints.has(id)) note(`Hint: ${text}`);
      this.#hints.add(id);
    }
    if (lastError && lastError !== last?.lastError) note(`Refused: ${lastError}`);
  }

  close(): void {
    if (!this.#last) return;
    const text = describeCounts(this.#last.counts);
    if (text) this.#cli.note(text);
  }
}
