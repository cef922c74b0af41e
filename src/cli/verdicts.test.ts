import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { REDUCERS } from '../core/scenario/measures.ts';
import { Terminal } from './program.fixture.ts';

const example = (name: string): string => join(import.meta.dirname, '../../resources/examples', `${name}.jsonc`);
const rowsOf = (text: string): Record<string, string>[] => parse(text, { columns: true });

const ROLLS = {
  durationS: 10,
  world: { terrain: { slopeDeg: 20 } },
  vehicle: { occupants: 6, start: { speedMps: 10, gear: 'H', yawRad: 1.571 } },
  controller: { speedMps: 10, steeringDeg: -300 },
};

test('each reducer agrees with a calculation on the exported CSV, live and afterwards', async () => {
  const terminal = new Terminal();
  const window = { of: 'vehicle.accelMps2 - 0.2', fromS: 1, toS: 5, where: 'vehicle.speedMps > 0.5' };
  const measures = Object.fromEntries(REDUCERS.map((by) => [by, { ...window, by }]));
  const plain = terminal.write('plain.json', {
    durationS: 6,
    controller: { kind: 'script', script: [{ atS: 3, speedMps: 0 }] },
  });
  const live = await terminal.json('run', plain, '--no-save', '--set', `measures=${JSON.stringify(measures)}`);
  await terminal.furrow('run', plain);
  const afterwards = await terminal.json('measure', '1', terminal.write('measures.json', { measures }));

  const { stdout } = await terminal.furrow('export', '1', '--out', '-', '--channels', 'vehicle.*Mps*');
  const rows = rowsOf(stdout).filter(
    (row) => +row.step >= 120 && +row.step <= 600 && +row['vehicle.speedMps [m/s]'] > 0.5,
  );
  const values = rows.map((row) => +row['vehicle.accelMps2 [m/s²]'] - 0.2);
  const sum = (list: number[]): number => list.reduce((a, b) => a + b);
  const expected = {
    min: Math.min(...values),
    max: Math.max(...values),
    absMax: Math.max(...values.map(Math.abs)),
    mean: sum(values) / values.length,
    rms: Math.sqrt(sum(values.map((value) => value * value)) / values.length),
    p95: values.toSorted((a, b) => a - b)[Math.ceil(0.95 * values.length) - 1],
    integral: sum(values.filter((_, i) => +rows[i].step > 120)) / 120,
    last: values.at(-1),
  };
  const near = Object.fromEntries(REDUCERS.map((by) => [by, expect.closeTo(expected[by], 5)]));
  expect([live.measures, afterwards.measures]).toEqual([near, near]);
  expect((await terminal.json('measure', '1', '--of', 'timeS', '--by', 'max', '--to-s', '2')).measures).toEqual({
    value: 2,
  });
});

describe('the headline of a comparison', () => {
  async function headline(file: string | object, ...settings: string[]): Promise<string> {
    const terminal = new Terminal();
    const path = typeof file === 'string' ? example(file) : terminal.write('s.json', file);
    await terminal.furrow('run', path);
    await terminal.furrow('run', path, ...settings.flatMap((setting) => ['--set', setting]));
    return (await terminal.json('compare', '1', '2', '--align', 'brake')).headline;
  }

  test('does not let an outage shorten a stop', async () => {
    expect(await headline('emergency-stop', 'link.outages=[{"atS":1.98,"ms":250}]')).toMatch(
      /^Fails: timing.timeoutCount is 1, above 0\. Timeouts \+1\. Stopping distance \+1\.\d+ m, from/,
    );
  });

  test('leads with a different ending', async () => {
    const straight = { ...ROLLS, durationS: 3, controller: { speedMps: 10 } };
    expect(await headline(straight, 'controller.steeringDeg=-300')).toMatch(
      /^Rolled over at [\d.]+ s, where the baseline ran to its end\./,
    );
  });

  test('does not praise a run for ending before its fault', async () => {
    const scenario = {
      durationS: 2,
      link: { outages: [{ atS: 1.5, ms: 200 }] },
      expect: { 'timing.timeoutCount': { max: 0 } },
    };
    expect(await headline(scenario, 'durationS=1')).toMatch(/^Ends at 1 s, before the baseline's 2 s\. Timeouts -1/);
  });

  test('tells of a stop that never came, and of a link that carried nothing', async () => {
    for (const bounds of ['{}', '{"stop.distanceM":{"max":20}}']) {
      const text = await headline('emergency-stop', 'controller.script[0].brakePercent=1', `expect=${bounds}`);
      expect(text.match(/asked to stop, and never did/g)).toHaveLength(1);
    }
    const dead = await headline('link-outage', 'link.loss=1');
    expect(dead).toMatch(/^Fails: No command was ever applied/);
    expect(dead).not.toContain('Timeouts -1');
  });

  test('works out for the baseline a measure that only the other run has', async () => {
    const own = 'measures.far={"of":"vehicle.xM","by":"max"}';
    expect(await headline({ durationS: 3 }, own, 'controller.speedMps=1')).toMatch(
      /^far -[\d.]+ m, from 1 changed value\.$/,
    );
  });
});

describe('a margin', () => {
  async function margin(file: string | object, vary: string, ...args: string[]) {
    const terminal = new Terminal();
    const path = typeof file === 'string' ? example(file) : terminal.write('s.json', file);
    return terminal.furrow('margin', path, '--vary', vary, ...args);
  }

  test('fails a rollover with no expect', async () => {
    const { code, stdout } = await margin(ROLLS, 'world.terrain.slopeDeg=0..40');
    expect([code, stdout]).toEqual([1, expect.stringMatching(/^Both ends fail.*Rolled over/)]);
  });

  test('does not answer backwards on the examples that expect their fault', async () => {
    const outage = ['link-outage', 'link.outages[1].ms=0..100', '--set', 'durationS=9'] as const;
    expect((await margin(...outage)).stdout).toMatch(/^Survives .* up to 60\..*\n.*timing.timeoutCount is at most 0/);
    expect((await margin(...outage, '--criterion', 'expect')).stdout).toMatch(
      /^Meets its "expect" with .* down to 61\./,
    );
    expect((await margin('wet-hollow-2wd', 'world.soilWater=0..1', '--resolution', '0.5')).stdout).toMatch(
      /^Survives .* up to 0.5/,
    );
  });

  test('takes bounds as its criterion, and says when the outcome flips more than once', async () => {
    const scenario = { durationS: 1, measures: { off: { of: 'abs(dbw.speedCmdMps - 4)', by: 'last' } } };
    const { stdout } = await margin(scenario, 'controller.speedMps=0..8', '--criterion', 'measures.off>=0.995');
    expect(stdout).toMatch(
      /^Survives controller.speedMps up to 3\. .* changes at least 2 times, within 3..3.01 and 4..5/,
    );
    expect(await margin(scenario, 'seed=0..8', '--criterion', 'off<1')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('not a criterion'),
    });
  });

  test('holds for every seed', async () => {
    const found = async (...args: string[]) =>
      JSON.parse((await margin({ durationS: 1 }, 'link.loss=0..1', '--resolution', '0.1', '--json', ...args)).stdout)
        .passesAt;
    const each = [];
    for (const seed of [1, 2, 3, 4]) each.push(await found('--set', `seed=${seed}`));
    expect(new Set(each).size).toBeGreaterThan(1);
    expect(await found('--seeds', '4')).toBe(Math.min(...each));
  });

  test('never advises widening a range that is whole, or one over a key with no effect', async () => {
    expect((await margin({ durationS: 0.1, world: { surface: 'loam' } }, 'world.soilWater=0..1')).stdout).toContain(
      'The key takes no others.',
    );
    expect((await margin({ durationS: 0.1, world: { surface: 'loam' } }, 'world.soilWater=0..0.5')).stdout).toContain(
      'Widen the range above 0.5',
    );
    expect((await margin({ durationS: 0.1, delivery: 'lockstep' }, 'link.delayMs=0..500')).stdout).toContain(
      'no effect',
    );
  });
});

test('a sweep fails a dead link, and gives its stops and measures as CSV and JUnit', async () => {
  const terminal = new Terminal();
  const junit = join(terminal.folder, 'junit.xml');
  const settings = ['expect={}', 'name=<a> & "b"', 'measures.top={"of":"vehicle.speedMps","by":"max"}'].flatMap(
    (each) => ['--set', each],
  );
  const args = [
    '--vary',
    'link.loss=0,1',
    '--vary',
    'buffer.cushion=1,2',
    '--workers',
    '1',
    '--out',
    '-',
    '--junit',
    junit,
  ];
  const { code, stdout, stderr } = await terminal.furrow('sweep', example('emergency-stop'), ...settings, ...args);
  const [sound, , dead] = rowsOf(stdout);
  expect([code, sound.passed, dead.passed, dead['timing.latency.total.p50Ms [ms]']]).toEqual([1, 'true', 'false', '']);
  expect(+sound['measures.top [m/s]']).toBeCloseTo(8, 1);
  expect(+sound['stop.distanceM [m]']).toBeGreaterThan(64 / (2 * 9.81));
  expect(stderr).toContain('buffer.cushion: This has no effect');
  expect(readFileSync(junit, 'utf8')).toContain(
    '<testsuites name="furrow" tests="4" failures="2" errors="0" skipped="0">',
  );
  expect(readFileSync(junit, 'utf8')).toContain('name="&#60;a&#62; &#38; &#34;b&#34;, link.loss=1');
  const [{ id }] = await terminal.json('sweeps');
  expect((await terminal.json('sweeps', id)).map(({ passed }) => passed)).toEqual([true, true, false, false]);
});

test('a failed run fails in the report, the list, JUnit and its baseline; its commands and events are tables', async () => {
  const terminal = new Terminal();
  const junit = join(terminal.folder, 'junit.xml');
  const bounds = { 'timing.timeoutCount': { max: 0 }, 'vehicle.speedMps': { max: 9 } };
  const file = terminal.write('s.json', { durationS: 1, link: { outages: [{ atS: 0.5, ms: 200 }] }, expect: bounds });
  const { code, stdout } = await terminal.furrow('run', file, '--junit', junit);
  const { timing } = await terminal.json('show', '1');
  expect([code, stdout]).toEqual([1, expect.stringContaining(`See step ${timing.timeouts[0].step}.`)]);
  expect(stdout).toMatch(/speedMps at the end is.*\n.*define a measure/);
  expect(readFileSync(junit, 'utf8')).toMatch(
    /tests="3" failures="1"[^]*name="timing.timeoutCount is at most 0"><failure/,
  );
  expect((await terminal.furrow('list')).stdout).toContain('failed');
  expect(await terminal.furrow('baselines', '1')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/identical\.\n +FAILED/),
  });

  const table = async (name: string) =>
    rowsOf((await terminal.furrow('export', '1', '--table', name, '--out', '-')).stdout);
  const commands = await table('commands');
  expect(commands).toHaveLength(timing.sent);
  expect(commands.filter(({ fate }) => fate === 'applied')).toHaveLength(timing.fates.applied);
  expect(commands[24]).toMatchObject({ 'madeS [s]': '0.5', 'latencyS [s]': '', 'ulc.cmd': '3', 'brake.cmd': '' });
  expect((await table('events')).filter(({ kind }) => kind === 'timeout')).toMatchObject([{ cause: 'link' }]);
  expect((await terminal.furrow('export', '1', '--out', '-', '--channels', 'wheels.*')).stderr).toContain(
    'no channel like',
  );
});

test('measuring a run that failed does not say that it passed', async () => {
  const terminal = new Terminal();
  await terminal.furrow('run', terminal.write('s.json', { durationS: 1, expect: { timeS: { min: 2 } } }));
  expect((await terminal.json('measure', '1', '--of', 'timeS', '--by', 'max')).passed).toBeNull();
});

test('a saved run that a timeout left disengaged says so, and so does its branch', async () => {
  const terminal = new Terminal();
  const vehicle = { overrides: { 'dbw.system_sync_mode': 2 } };
  const file = terminal.write('s.json', { durationS: 12, vehicle, link: { outages: [{ atS: 1, ms: 200 }] } });
  const said = 'Disengaged at 1.083 s (SteerCmdTimeout).';
  expect((await terminal.furrow('run', file)).stdout).toContain(said);
  expect((await terminal.furrow('branch', '1', '--step', '1400')).stdout).toContain(said);
});
