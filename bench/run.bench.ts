/**
 * A whole `furrow run` of an hour on soil, unsaved and saved, beside Rapier's vehicle; then ten hours against one.
 *
 * Each run is a process of its own, and its CPU time includes starting Node, compiling, and closing the store.
 */
import { rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RunSummary } from '../src/protocol/library.ts';
import { measureFurrow } from './furrow.ts';
import { cpuTimeS, median, report, scratchFolder } from './measure.ts';
import { createRapier, SPEED_MPS } from './peers.ts';
import { SOAK } from './soak.ts';

const ROUNDS = 3;
const HOUR_S = 3600;
const RAPIER_STEPS = 120_000;

const folder = scratchFolder();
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
  const args = ['run', scenario, '--set', `durationS=${durationS}`, '--store', store, ...flags];
  const { output, cpuS, peakMb } = measureFurrow<RunSummary>(...args);
  const { steps, vehicle, farm } = output;
  if (vehicle.distanceM < 0.9 * SPEED_MPS * durationS || farm.maxRutM === 0)
    throw new Error('It is not driving on soil.');
  const storeMb = (statSync(store, { throwIfNoEntry: false })?.size ?? 0) / 1e6;
  return { cpuS, stepsPerS: steps / cpuS, peakMb, storeMb };
}

const rapier = await createRapier();

function rapierStepsPerS(): number {
  const startS = cpuTimeS();
  rapier.drive(RAPIER_STEPS);
  const cpuS = cpuTimeS() - startS;
  if (Math.abs(rapier.speedMps() - SPEED_MPS) > 1) throw new Error('Rapier is not driving.');
  return RAPIER_STEPS / cpuS;
}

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
