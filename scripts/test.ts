/** Runs every check, even after one has failed, and ends with the count. */
import { readFileSync, rmSync } from 'node:fs';
import { electronVersion, findElectron } from '../src/host/electron/binary.ts';
import { requireSystemPackages } from '../src/host/electron/system.ts';
import { providePythonTools, pythonTool } from './python.ts';
import { bundle, hasVirtualDisplay, main, prepareWindows, succeeds, tsc, type Command } from './tools.ts';

interface Check {
  readonly name: string;
  readonly command: Command;
  readonly env?: NodeJS.ProcessEnv;
  /** Reads a test runner's report. Any other check counts as one test. */
  readonly count?: () => [passed: number, total: number];
}

interface Tally {
  readonly name: string;
  readonly passed: number;
  readonly failed: number;
  readonly seconds: number;
}

const STATIC_CHECKS: readonly Check[] = [
  { name: 'types', command: tsc('typescript-native', '--build') },
  { name: 'lint', command: ['eslint', '--max-warnings', '0', '.'] },
  { name: 'format', command: ['prettier', '--check', '--log-level', 'warn', '.'] },
  { name: 'layers', command: ['node', 'scripts/layers.ts'] },
];

/** The client, and the examples that need nothing else. */
function pythonChecks(): Check[] {
  providePythonTools();
  const [config, files] = ['python/pyproject.toml', ['python', 'examples/rows', 'examples/ros']];
  const ruff = [pythonTool('ruff'), '--config', config] as const;
  return [
    { name: 'Python lint', command: [...ruff, 'check', '--no-cache', ...files] },
    { name: 'Python format', command: [...ruff, 'format', '--check', '--no-cache', ...files] },
    {
      name: 'Python types',
      command: [pythonTool('mypy'), '--config-file', config, '--cache-dir', 'test-results/mypy', ...files],
    },
  ];
}

function readReport<Report>(path: string): Report {
  return JSON.parse(readFileSync(path, 'utf8')) as Report;
}

function unitTests(): Check {
  const report = 'test-results/unit.json';
  return {
    name: 'unit tests',
    command: ['vitest', 'run', '--reporter=dot', '--reporter=json', `--outputFile=${report}`],
    count() {
      const { numPassedTests, numTotalTests } = readReport<Record<string, number>>(report);
      return [numPassedTests, numTotalTests];
    },
  };
}

/** Windows on one display share its focus and clipboard, so the tests are split only where each part can have its own. */
function windowTests(): Check[] {
  const onDisplay = prepareWindows();
  const shards = hasVirtualDisplay() ? ['1/2', '2/2'] : ['1/1'];
  return shards.map((shard, index) => {
    const output = `test-results/e2e-${index + 1}`;
    return {
      name: `Electron ${electronVersion(findElectron()!)}, ${shard}`,
      command: onDisplay(['playwright', 'test', `--shard=${shard}`, `--output=${output}`, '--reporter=list,json']),
      env: { PLAYWRIGHT_JSON_OUTPUT_FILE: `${output}.json` },
      count() {
        const { stats } = readReport<{ stats: Record<string, number> }>(`${output}.json`);
        return [stats.expected, stats.expected + stats.unexpected + stats.flaky + stats.skipped];
      },
    };
  });
}

/** A skipped test counts as failed, and so does a runner that fails or finds nothing to run. */
async function tally({ name, command, env, count }: Check): Promise<Tally> {
  const startMs = performance.now();
  const ok = await succeeds(command, { env });
  let [passed, total] = [Number(ok), 1];
  try {
    if (count) [passed, total] = count();
  } catch {
    passed = 0;
  }
  const failed = Math.max(total - passed, ok && total > 0 ? 0 : 1);
  return { name, passed, failed, seconds: (performance.now() - startMs) / 1000 };
}

/** So many at a time, in the order given. */
async function tallyAll(checks: Check[], atOnce: number): Promise<Tally[]> {
  const tallies: Tally[] = [];
  const work = async (): Promise<void> => {
    for (let next = checks.shift(); next; next = checks.shift()) tallies.push(await tally(next));
  };
  await Promise.all(Array.from({ length: atOnce }, work));
  return tallies;
}

await main(async () => {
  requireSystemPackages({ python3: 'python3', 'g++': 'g++' });
  const tests = [...windowTests(), unitTests()];
  const checks = [...STATIC_CHECKS, ...pythonChecks()];
  rmSync('test-results', { recursive: true, force: true });
  await bundle();
  // The checks use the time in which the windows wait.
  const tallies = (await Promise.all([tallyAll(tests, 2), tallyAll(checks, 1)])).flat();

  console.log();
  for (const { name, passed, failed, seconds } of tallies) {
    const verdict = failed > 0 ? `FAILED ${failed} of ${passed + failed}` : `ok ${passed}`;
    console.log(`${name.padEnd(24)}${verdict.padEnd(20)}${seconds.toFixed(0).padStart(4)} s`);
  }
  const sum = (key: 'passed' | 'failed'): number => tallies.reduce((total, each) => total + each[key], 0);
  console.log(`\n${sum('passed')} passed, ${sum('failed')} failed`);
  return sum('failed') > 0 ? 1 : 0;
});
