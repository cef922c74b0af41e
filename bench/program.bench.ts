/** The Python row follower in a saved run, against a bare exchange of the very same lines with it over a pipe. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Simulation } from '../src/core/run/simulation.ts';
import { PACKAGE_ROOT } from '../src/host/installation.ts';
import { invocationOf } from '../src/host/programs/environment.ts';
import { launchOf } from '../src/host/programs/launch.ts';
import { PipedProgram } from '../src/host/programs/piped-program.ts';
import { drive } from '../src/host/run/drive.ts';
import { prepareRun } from '../src/host/run/prepare.ts';
import { runToEnd, runUnsaved } from '../src/host/run/run.ts';
import { loadScenarioFile } from '../src/host/scenario/load.ts';
import { openStore } from '../src/host/store/store.ts';
import { cpuTimeS, median, report, scratchFolder } from './measure.ts';

const ROUNDS = 3;
const DURATION_S = 150;

const run = await loadScenarioFile(join(PACKAGE_ROOT, 'examples/rows/scenario.jsonc'), { durationS: DURATION_S });
const launch = launchOf(run)!;
const store = openStore(join(scratchFolder(), 'runs.db'));

function linesOfRun(): Buffer[] {
  const [piped, told] = [new PipedProgram(launch), new Set<object>()];
  const program = {
    start: (start: Parameters<PipedProgram['start']>[0]) => (told.add(start), piped.start(start)),
    cycle: (cycle: Parameters<PipedProgram['cycle']>[0]) => (told.add(cycle), piped.cycle(cycle)),
    close: () => piped.close(),
  };
  drive(new Simulation(run.setup, { program }));
  return [...told].map((line) => Buffer.from(`${JSON.stringify(line)}\n`));
}

/** The lines are ready made, and of an answer only its end is looked for. */
async function exchange(lines: readonly Buffer[]): Promise<void> {
  const { file, args, env } = invocationOf(launch.command);
  const child = spawn(file, args, { cwd: launch.folder, env, stdio: ['pipe', 'pipe', 'ignore'] });
  let next = 0;
  const send = (): unknown => (next < lines.length ? child.stdin.write(lines[next++]) : child.stdin.end());
  child.stdout.on('data', (bytes: Buffer) => bytes.at(-1) === 0x0a && send());
  send();
  await once(child, 'exit');
}

/**
 * The two processes take turns, so the sum of their CPU times is what a quiet machine would take, and a busy one
 * cannot blur it. Only Linux tells a finished child's, in hundredths of a second. Elsewhere it is the wall clock.
 */
function spentS(): number {
  if (process.platform !== 'linux') return performance.now() / 1000;
  const fields = readFileSync('/proc/self/stat', 'utf8').split(') ')[1].split(' ');
  return cpuTimeS() + (Number(fields[13]) + Number(fields[14])) / 100;
}

/** Times real time, with the program's start. */
async function rateOf(work: () => Promise<unknown>): Promise<number> {
  const beganS = spentS();
  await work();
  return DURATION_S / (spentS() - beganS);
}

const lines = linesOfRun();
const rounds: Record<'bare' | 'unsaved' | 'saved', number>[] = [];
while (rounds.length < ROUNDS) {
  rounds.push({
    bare: await rateOf(() => exchange(lines)),
    unsaved: await rateOf(() => runUnsaved(run)),
    saved: await rateOf(() => runToEnd(prepareRun(store, run))),
  });
}
report('A bare exchange', `${median(rounds.map(({ bare }) => bare)).toFixed(0)}x real time`);
for (const side of ['unsaved', 'saved'] as const) {
  const [rate, ratio] = [
    median(rounds.map((round) => round[side])),
    median(rounds.map((round) => round[side] / round.bare)),
  ];
  report(
    `A whole run, ${side}`,
    `${rate.toFixed(0)}x real time = ${ratio.toFixed(2)}x of that (at least 0.5x)`,
    ratio >= 0.5,
  );
}
store.close();
