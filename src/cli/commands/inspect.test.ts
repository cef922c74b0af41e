import { expect, test } from 'vitest';
import { saved } from '../../host/files.fixture.ts';
import { every, mcap, slalom } from '../../host/logs/bags.fixture.ts';
import { Terminal } from '../program.fixture.ts';

test('inspect reports each stream, its gaps and where it would time out', async () => {
  const [terminal, bag] = [new Terminal(), saved('slalom.mcap', await mcap(slalom()))];
  expect((await terminal.json('inspect', bag)).streams[1]).toMatchObject({
    name: '/vehicle/ulc/cmd',
    count: 140,
    maxGapMs: 200,
  });
  const { stdout } = await terminal.furrow('inspect', bag, '--stream', 'ulc', '--timeout-ms', '50');
  expect(stdout).toMatch(/ulc\/cmd +140 +46\.3 Hz +200\.00 ms +2\n/);
  expect(stdout).toContain('from 1.000 s (60 ms), 2.000 s (200 ms).');
  expect(stdout).not.toContain('steering');
});

test('inspect names the option that settles an ambiguous file', async () => {
  const terminal = new Terminal();
  const file = terminal.write('log.csv', 'time\n0\n20\n40\n');
  expect(await terminal.furrow('inspect', file)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--time-unit'),
  });
  expect((await terminal.json('inspect', file, '--time-unit', 'ms')).streams[0].rateHz).toBe(50);
});

test.each([{ kind: 'log' }, { kind: 'cruise', log: { stream: '/vehicle/ulc/cmd' } }])(
  "a run with %j times out at the log's one long gap",
  async (controller) => {
    const terminal = new Terminal();
    saved('slalom.mcap', await mcap(slalom()), terminal.folder);
    const scenario = {
      controller: { ...controller, file: 'slalom.mcap' },
      ...(controller.kind !== 'log' && { durationS: 3.025 }),
    };
    const { steps, timing, vehicle } = await terminal.json('run', terminal.write('replay.json', scenario), '--no-save');
    expect([steps, timing.timeoutCount]).toEqual([363, 1]);
    expect(timing.timeouts[0].startS).toBeCloseTo(2.1, 1);
    expect(vehicle.distanceM).toBeGreaterThan(1);
  },
);

test('inspect says which columns it used, and that the driver took over', async () => {
  const terminal = new Terminal();
  const file = terminal.write('a.csv', '__time,/r/dbw_enabled/data,/r/brake/report/override_active\n0,1,0\n0.5,0,1\n');
  const { stdout } = await terminal.furrow('inspect', file);
  expect(stdout).toContain('Disengaged at 0.50 s. The driver pressed the brake. (BrakeRptOverride)');
  expect(stdout).toMatch(/as from PlotJuggler\n +__time +time, in seconds\n/);
});

test('a replay drives alike under any namespace, and from a file whose topic the scenario names', async () => {
  const terminal = new Terminal();
  const drive = async (headings: string, log = {}): Promise<number> => {
    terminal.write('a.csv', [headings, ...every(20, 0, 2000).map((ms) => `${ms / 1000},2,1,1`)].join('\n'));
    const scenario = terminal.write('replay.json', { controller: { kind: 'log', file: 'a.csv', log } });
    return (await terminal.json('run', scenario, '--no-save')).vehicle.distanceM;
  };
  const under = (namespace: string): string => ['__time', 'cmd', 'cmd_type', 'enable'].join(`,${namespace}/ulc/cmd/`);
  const distanceM = await drive(under('/vehicle'));
  expect(distanceM).toBeGreaterThan(1);
  expect(await drive(under('/ranger'))).toBe(distanceM);
  expect(await drive('time,cmd,cmd_type,enable', { topic: '/vehicle/ulc/cmd' })).toBe(distanceM);
});
