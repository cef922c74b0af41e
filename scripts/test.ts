/** Runs every check, even after one has failed, and ends with the count. */
import { readFileSync, rmSync } from 'node:fs';
import { electronVersion, findElectron } from '../src/host/electron/binary.ts';
import { bundle, main, prepareWindows, succeeds, type Command } from './tools.ts';

interface Tally {
  readonly name: string;
  readonly passed: number;
  readonly failed: number;
  readonly seconds: number;
}

type Counts = [passed: number, total: number];

const CHECKS: Record<string, Command> = {
  lint: ['eslint', '--max-warnings', '0', '.'],
  'types (window)': ['tsc', '-p', 'tsconfig.web.json'],
  'types (Node)': ['tsc', '-p', 'tsconfig.node.json'],
  'types (tools)': ['tsc', '-p', 'tsconfig.tools.json'],
  format: ['prettier', '--check', '--log-level', 'warn', '.'],
  layers: ['node', 'scripts/layers.ts'],
};

const UNIT_REPORT = 'test-results/unit.json';
const WINDOW_REPORT = 'test-results/e2e.json';

function unitCounts(): Counts {
  const report = JSON.parse(readFileSync(UNIT_REPORT, 'utf8')) as Record<string, number>;
  return [report.numPassedTests, report.numTotalTests];
}

function windowCounts(): Counts {
  const { stats } = JSON.parse(readFileSync(WINDOW_REPORT, 'utf8')) as { stats: Record<string, number> };
  return [stats.expected, stats.expected + stats.unexpected + stats.flaky + stats.skipped];
}

/** A skipped test counts as failed, and so does a runner that fails or finds nothing to run. */
async function tally(name: string, command: Command, count?: () => Counts): Promise<Tally> {
  const startMs = performance.now();
  const ok = await succeeds(command);
  let [passed, total] = [Number(ok), 1];
  try {
    if (count) [passed, total] = count();
  } catch {
    passed = 0;
  }
  const failed = Math.max(total - passed, ok && total > 0 ? 0 : 1);
  return { name, passed, failed, seconds: (performance.now() - startMs) / 1000 };
}

/** Two at a time, in the order given. The window's tests take longest, and leave a core free for all the rest. */
async function tallyAll(jobs: Parameters<typeof tally>[]): Promise<Tally[]> {
  const tallies: Tally[] = [];
  const work = async (): Promise<void> => {
    for (let next = jobs.shift(); next; next = jobs.shift()) tallies.push(await tally(...next));
  };
  await Promise.all([work(), work()]);
  return tallies;
}

await main(async () => {
  const onDisplay = prepareWindows();
  rmSync('test-results', { recursive: true, force: true });
  await bundle();

  const vitest: Command = ['vitest', 'run', '--reporter=dot', '--reporter=json', `--outputFile=${UNIT_REPORT}`];
  const tallies = await tallyAll([
    [`Electron ${electronVersion(findElectron()!)}`, onDisplay(['playwright', 'test']), windowCounts],
    ...Object.entries(CHECKS),
    ['unit tests', vitest, unitCounts],
  ]);

  console.log();
  for (const { name, passed, failed, seconds } of tallies) {
    const verdict = failed > 0 ? `FAILED ${failed} of ${passed + failed}` : `ok ${passed}`;
    console.log(`${name.padEnd(18)}${verdict.padEnd(20)}${seconds.toFixed(0).padStart(4)} s`);
  }
  const sum = (key: 'passed' | 'failed'): number => tallies.reduce((total, each) => total + each[key], 0);
  console.log(`\n${sum('passed')} passed, ${sum('failed')} failed`);
  return sum('failed') > 0 ? 1 : 0;
});
