import type { Command } from 'commander';
import type { Cli } from './cli.ts';

export interface CommandEntry {
  readonly usage: string;
  readonly summary: string;
  /** It takes `--set`. */
  readonly settings?: true;
  /** Its file adds the arguments, the options and the action. Only the chosen command's is loaded. */
  load(): Promise<{ define(command: Command, cli: Cli): void }>;
}

// prettier-ignore
export const COMMANDS: Readonly<Record<string, CommandEntry>> = {
  run: { usage: 'SCENARIO', summary: 'simulate a scenario, save it and report', settings: true, load: () => import('./commands/run.ts') },
  list: { usage: '[TEXT]', summary: 'list the saved runs', load: () => import('./commands/list.ts') },
  show: { usage: 'ID [--step N]', summary: "report a run, or its state after N steps", load: () => import('./commands/show.ts') },
  verify: { usage: 'ID', summary: 'simulate a run again and check every step', load: () => import('./commands/verify.ts') },
  branch: { usage: 'ID --step N', summary: 'go on from a step with other settings', settings: true, load: () => import('./commands/branch.ts') },
  continue: { usage: 'ID', summary: 'finish an interrupted run', load: () => import('./commands/continue.ts') },
  label: { usage: 'ID', summary: 'name, tag, annotate or pin a run', load: () => import('./commands/label.ts') },
  delete: { usage: 'ID...', summary: 'delete runs and free their space', load: () => import('./commands/delete.ts') },
  export: { usage: 'ID --out FILE', summary: 'write a run as CSV, MCAP or a bundle', load: () => import('./commands/export.ts') },
  import: { usage: 'FILE', summary: 'add a bundle to the store', load: () => import('./commands/import.ts') },
};
