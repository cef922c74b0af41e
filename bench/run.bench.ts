/**
 * A whole `furrow run` of an hour on soil, unsaved and saved, beside Rapier's vehicle; then ten hours against one.
 *
 * Each run is a process of its own, and its CPU time includes starting Node, compiling, and closing the store.
 */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../src/host/installation.ts';
import type { RunSummary } from '../src/protocol/library.ts';
import { median, report } from './measure.ts';
import { createRapier, SPEED_MPS } from './peers.ts';
import { SOAK } from './soak.ts';

const ROUNDS = 3;
const HOUR_S = 3600;
const RAPIER_STEPS = 120_000;

const PRINT_USAGE =
  'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))';

const folder = mkdtempSync(join(tmpdir(), 'furrow-run-'));
const scenario = join(folder, 'soak.json');
const store = join(folder, 'runs.db');

interface Cost {
  readonly cpuS: number;
  readonly stepsPerS: number;
  readonly peakMb: number;
  readonly storeMb: number;
}

function furrowRun(durationS: number, ...flags: string[]): Cost {
  rmSync(store, { force: true });
  const args = ['run', scenario, '--set', `durationS=${durationS}`, '--store', store, '--json', ...flags];
  const command = ['--import', PRINT_USAGE, join(PACKAGE_ROOT, 'bin', 'furrow.js'), ...args];
  const { stdout, stderr, status } = spawnSync(process.execPath, command, { encoding: 'utf8', maxBuffer: 2 ** 26 });
  if (status !== 0) throw new Error(stderr);
  const { steps, vehicle, farm } = JSON.parse(stdout) as RunSummary;
  if (vehicle.distanceM < 0.9 * SPEED_MPS * durationS || farm.maxRutM === 0)
    throw new Error('It is not driving on soil.');
  const usage = JSON.parse(stderr) as NodeJS.ResourceUsage;
  const cpuS = (usage.userCPUTime + usage.systemCPUTime) / 1e6;
  const storeMb = (statSync(store, { throwIfNoEntry: false })?.size ?? 0) / 1e6;
  return { cpuS, stepsPerS: steps / cpuS, peakMb: usage.maxRSS / 1e3, storeMb };
}

const rapier = await createRapier();

function rapierStepsPerS(): number {
  const start = process.cpuUsage();
  rapier.drive(RAPIER_STEPS);
  const { user, system } = process.cpuUsage(start);
  if (Math.abs(rapier.speedMps() - SPEED_MPS) > 1) throw new Error('Rapier is not driving.');
  return (RAPIER_STEPS * 1e6) / (user + system);
}

try {
  writeFileSync(scenario, JSON.stringify(SOAK));
  rapierStepsPerS();
  const rounds = Array.from({ length: ROUNDS }, () => ({
    unsaved: furrowRun(HOUR_S, '--no-save'),
    peer: rapierStepsPerS(),
    saved: furrowRun(HOUR_S),
  }));
  const middle = (figure: (round: (typeof rounds)[number]) => number): number => median(rounds.map(figure));
  report(rapier.name, `${Math.round(middle(({ peer }) => peer) / 1000)}k steps per CPU second`);
  for (const [kind, least] of [
    ['unsaved', 2],
    ['saved', 1],
  ] as const) {
    const ratio = middle((round) => round[kind].stepsPerS / round.peer);
    const figure = `${middle((round) => round[kind].cpuS).toFixed(2)} s, ${ratio.toFixed(2)}x Rapier (at least ${least}x)`;
    report(`An hour, ${kind}`, figure, ratio >= least);
  }
  const { storeMb } = rounds[0].saved;
  report('A saved hour', `${storeMb.toFixed(0)} MB (at most 150 MB)`, storeMb <= 150);

  const long = furrowRun(10 * HOUR_S);
  for (const [label, cost, unit, most] of [
    ['time', 'cpuS', 's', 11],
    ['peak memory', 'peakMb', 'MB', 1.3],
  ] as const) {
    const ratio = long[cost] / middle(({ saved }) => saved[cost]);
    const figure = `${long[cost].toFixed(0)} ${unit}, ${ratio.toFixed(2)}x (at most ${most}x)`;
    report(`Ten saved hours against one, ${label}`, figure, ratio <= most);
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
