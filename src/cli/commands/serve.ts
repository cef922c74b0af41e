import { Option, type Command } from 'commander';
import { serve } from '../../host/run/thread/serve.ts';
import { loadScenarioFile } from '../../host/scenario/load.ts';
import { CONTROLLER_GONE, describeCounts, type BridgeStatus } from '../../protocol/bridge.ts';
import { parseWhole } from '../arguments.ts';
import type { RunSummary } from '../../protocol/library.ts';
import { Exit, type Cli } from '../cli.ts';
import { junitOption, suiteOf, writeJunit } from '../junit.ts';
import { printRun } from '../report.ts';

interface Options {
  readonly port?: number;
  readonly connect?: string;
  readonly relay?: true;
  readonly junit?: string;
}

export function define(command: Command, cli: Cli): void {
  command
    .argument('<scenario>', 'a scenario file; an outside controller takes the place of its own')
    .option('--port <number>', 'the port to listen on; 0 picks a free one (default: bridge.port, 9090)', parseWhole)
    .option('--connect <address>', 'do not listen: join this rosbridge_server as the vehicle')
    .addOption(
      new Option('--relay', 'do not listen: be the vehicle in ROS 2, on localhost').conflicts(['port', 'connect']),
    )
    .addOption(junitOption())
    .action(async (file: string, { port, connect, relay, junit }: Options) => {
      const settings = {
        ...(relay && { 'bridge.relay': 'localhost' }),
        ...cli.settings,
        'controller.kind': 'bridge',
        ...(port !== undefined && { 'bridge.port': port, 'bridge.connect': null, 'bridge.relay': null }),
        ...(connect !== undefined && { 'bridge.connect': connect, 'bridge.relay': null }),
      };
      const { setup, warnings } = await loadScenarioFile(file, settings);
      cli.loaded({ setup, warnings });
      const news = new News(cli);
      const earlier: RunSummary[] = [];
      const summary = await serve(cli.store(), setup, {
        signal: cli.signal,
        onEarlierRun: (run) => earlier.push(run),
        onStatus: (status) => news.tell(status),
      });
      news.close();
      printRun(cli, summary);
      for (const [index, { id, passed, failures = [] }] of earlier.entries()) {
        if (passed !== false) continue;
        cli.note(`Run ${index + 1} of ${earlier.length + 1} (${id}) FAILED: ${failures.join(' ')}`);
        cli.exitCode ||= Exit.checkFailed;
      }
      await writeJunit(junit, () =>
        [...earlier, summary].map((run, index) => suiteOf(`${run.name}, run ${index + 1}`, run)),
      );
    });
}

const OPENINGS = { server: 'Listening on', client: 'Joining', relay: 'The vehicle is in' };

/** Tells of each change once, on standard error. */
class News {
  readonly #cli: Cli;
  readonly #told = new Set<string>();
  #last: BridgeStatus | null = null;

  constructor(cli: Cli) {
    this.#cli = cli;
  }

  tell(status: BridgeStatus): void {
    const { mode, address, lockstep, caution, notes = [], trouble, clients, hints, lastError } = status;
    const last = this.#last;
    const note = (text: string): void => this.#cli.note(text);
    this.#last = status;
    if (!last)
      note(
        `${OPENINGS[mode]} ${address}\nThe run is in ${lockstep ? 'lockstep' : 'real time'}. Ctrl-C ends and saves it.`,
      );
    if (!last) notes.forEach(note);
    if (!last && caution) note(`Warning: ${caution}`);
    if (last && trouble && trouble !== last.trouble) note(trouble);
    if (mode === 'relay' && last?.trouble && !trouble) note('The vehicle is back on the graph.');
    for (const client of mode === 'relay' ? [] : clients) {
      if (!last?.clients.some(({ id }) => id === client.id))
        note(mode === 'server' ? `Client ${client.id} connected from ${client.address}.` : 'Connected.');
    }
    for (const { id } of mode === 'server' ? (last?.clients ?? []) : []) {
      if (!clients.some((client) => client.id === id)) note(`Client ${id} left.`);
    }
    if (status.controller === 'gone' && last?.controller !== 'gone') note(CONTROLLER_GONE);
    for (const { id, text } of hints) {
      if (!this.#told.has(id)) note(`Hint: ${text}`);
      this.#told.add(id);
    }
    if (lastError && !this.#told.has(lastError)) note(`Refused: ${lastError}`);
    if (lastError) this.#told.add(lastError);
  }

  close(): void {
    if (!this.#last) return;
    const text = describeCounts(this.#last.counts);
    if (text) this.#cli.note(text);
  }
}
