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
  init: { usage: 'FOLDER', summary: 'make a small project, with a controller of your own', load: () => import('./commands/init.ts') },
  run: { usage: 'SCENARIO', summary: 'simulate a scenario, save it and report', settings: true, load: () => import('./commands/run.ts') },
  list: { usage: '[TEXT]', summary: 'list the saved runs', load: () => import('./commands/list.ts') },
  show: { usage: 'ID [--step N]', summary: "report a run, or its state after N steps", load: () => import('./commands/show.ts') },
  verify: { usage: 'ID', summary: 'simulate a run again and check every step', load: () => import('./commands/verify.ts') },
  branch: { usage: 'ID --step N', summary: 'go on from a step with other settings', settings: true, load: () => import('./commands/branch.ts') },
  continue: { usage: 'ID', summary: 'finish a run that was paused, stopped or interrupted', load: () => import('./commands/continue.ts') },
  measure: { usage: 'ID --of EXPRESSION --by REDUCER', summary: 'work out measures on a saved run', settings: true, load: () => import('./commands/measure.ts') },
  compare: { usage: 'A B...', summary: 'judge runs against a baseline', load: () => import('./commands/compare.ts') },
  'what-if': { usage: 'ID', summary: "replay a run's arrivals under each delivery policy", load: () => import('./commands/what-if.ts') },
  baselines: { usage: '[ID...]', summary: 'run the pinned runs again and judge them', load: () => import('./commands/baselines.ts') },
  sweep: { usage: 'SCENARIO --vary KEY=a,b,c', summary: 'run every combination of some values', settings: true, load: () => import('./commands/sweep.ts') },
  sweeps: { usage: '[ID]', summary: 'list the stored sweeps, or show one', load: () => import('./commands/sweeps.ts') },
  margin: { usage: 'SCENARIO --vary KEY=LOW..HIGH', summary: 'find the value at which a run starts to fail', settings: true, load: () => import('./commands/margin.ts') },
  hunt: { usage: 'SCENARIO [--vary KEY=LOW..HIGH]', summary: 'find the mildest faults that make it fail', settings: true, load: () => import('./commands/hunt.ts') },
  serve: { usage: 'SCENARIO [--port N | --relay]', summary: 'let an outside controller drive, over rosbridge or ROS 2', settings: true, load: () => import('./commands/serve.ts') },
  inspect: { usage: 'LOG', summary: 'report the rates, gaps and timeouts in a bag or CSV file', load: () => import('./commands/inspect.ts') },
  replay: { usage: 'ID [--from S]', summary: "simulate an imported log's commands from any moment", settings: true, load: () => import('./commands/replay.ts') },
  fit: { usage: 'ID --vary KEY=LOW..HIGH', summary: "fit the vehicle's parameters to a log", settings: true, load: () => import('./commands/fit.ts') },
  label: { usage: 'ID', summary: 'name, tag, annotate or pin a run', load: () => import('./commands/label.ts') },
  delete: { usage: 'ID...', summary: 'delete runs and free their space', load: () => import('./commands/delete.ts') },
  bin: { usage: '[--restore | --empty] [ID...]', summary: 'list, restore or empty the deleted runs', load: () => import('./commands/bin.ts') },
  export: { usage: 'ID --out FILE', summary: 'write a run as CSV, MCAP or a bundle', load: () => import('./commands/export.ts') },
  salvage: { usage: '--out FILE', summary: 'copy all that is sound out of a damaged store', load: () => import('./commands/salvage.ts') },
  import: { usage: 'FILE', summary: "add a log, a bundle or a sweep's shard to the store", settings: true, load: () => import('./commands/import.ts') },
};
