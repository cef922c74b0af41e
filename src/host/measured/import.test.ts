import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { compareOptions } from '../../core/analysis/compare.ts';
import { valueOf } from '../../core/measure/figures.ts';
import { verdictOf } from '../../core/measure/verdict.ts';
import { importBundle } from '../export/bundle-reader.ts';
import { exportRun } from '../export/export.ts';
import { temporaryFolder } from '../files.fixture.ts';
import { command, entry, every, mcap } from '../logs/bags.fixture.ts';
import { inspectStep } from '../run/inspect.ts';
import { prepareBranch } from '../run/prepare.ts';
import { Replay } from '../run/replay.ts';
import { runToEnd } from '../run/run.ts';
import { verifyRun } from '../run/verify.ts';
import type { SavedRun } from '../store/saved-run.ts';
import { saveRun } from '../store/store.fixture.ts';
import { openStore, type Store } from '../store/store.ts';
import { compareSaved } from '../studies/compare/saved.ts';
import { TRUTH, writeDrive, type Drive } from './drive.fixture.ts';
import { importLog, type LogImport } from './import.ts';
import { prepareReplay, type LogReplay } from './replay.ts';

const scratch = (name: string): string => join(temporaryFolder(), name);
const at = (run: SavedRun, key: string, timeS: number): number =>
  run.row(Math.round(120 * timeS))[run.channelIndex(key)!];

function newStore(): Store {
  const store = openStore(scratch('runs.db'));
  onTestFinished(() => store.close());
  return store;
}

function file(name: string, contents: string | Uint8Array): string {
  const path = scratch(name);
  writeFileSync(path, contents);
  return path;
}

async function imported(path: string, request: Partial<LogImport> = {}, store = newStore()) {
  const result = await importLog(store, { path, ...request });
  return {
    ...result,
    store,
    run: store.run(result.runId),
    said: result.warnings.map(({ message }) => message).join(' '),
  };
}

const driven = async (drive: Drive, request?: Partial<LogImport>) =>
  imported(await writeDrive(scratch('field.mcap'), drive), request);

async function replayed(store: Store, request: LogReplay): Promise<[replay: SavedRun, log: SavedRun]> {
  const prepared = await prepareReplay(store, request);
  await runToEnd(prepared);
  return [store.run(prepared.writer.id), store.run(prepared.measuredId)];
}

describe('a bag', () => {
  test('gives the usual channels, and a takeover is explained by its torque', async () => {
    const { run } = await driven({ durationS: 5, overrideS: 4 }, { map: ['/vehicle/steering/report.actuator_temp'] });
    expect(run.summary()).toMatchObject({ source: 'log', steps: 600, timing: { timeoutCount: 0 }, passed: null });
    expect(run.summary().vehicle.distanceM).toBeCloseTo(10, 2);
    expect(run.summary().disengagements).toEqual([
      {
        timeS: 4,
        reason: 'SteerRptOverride',
        explanation: expect.stringMatching(/took the wheel.*6\.5 N·m.*No command had/),
      },
    ]);
    expect(at(run, 'dbw.steeringCmdDeg', 1)).toBeCloseTo(60 * Math.sin(1.3) + 30 * Math.sin(3.1), 3);
    expect([3.9, 4].map((timeS) => at(run, 'dbw.enabled', timeS))).toEqual([1, 0]);
    expect(at(run, 'vehicle.yawRad', 0.25)).toBeCloseTo(TRUTH.yawRad, 1);
    expect(at(run, 'log.vehicle.steering.report.actuator_temp', 1)).toBe(41);
    expect(run.setup().scenario.world.origin).toMatchObject({ latitudeDeg: 41.9, longitudeDeg: -93.6 });
    for (const absent of ['wheel.fl.loadN', 'dbw.brakePercent', 'vehicle.rollRad'])
      expect(run.channelIndex(absent)).toBeUndefined();
  });

  test('whose steering commands stop has one timeout, and does not guess whose fault it was', async () => {
    const { run } = await driven({ durationS: 3, silentS: 1 });
    const { timing, disengagements } = run.summary();
    expect(timing.timeouts).toMatchObject([{ step: 132, subsystems: ['steering'], cause: 'controller or link' }]);
    expect(disengagements).toMatchObject([
      { reason: 'SteerCmdTimeout', explanation: expect.stringMatching(/from 1\.000 s.*cannot tell/) },
    ]);
    const [{ why }] = run.events({ kinds: ['disengage'] });
    expect(why!.facts[0]).toEqual({
      step: 120,
      text: expect.stringMatching(/last steering command .* 110 ms before.*at most 20 ms apart/),
    });
  });

  test('has no values in a gap, which is an event', async () => {
    const { run, said } = await driven({ durationS: 3, imuGapS: 1 });
    expect(run.events()).toMatchObject([
      { kind: 'gap', step: 120, endStep: 240, title: expect.stringContaining('imu/data_raw') },
    ]);
    expect([1, 1.5, 2].map((timeS) => Number.isNaN(at(run, 'vehicle.yawRateRadPerS', timeS)))).toEqual([
      false,
      true,
      false,
    ]);
    expect(said).toContain('a gap');
  });

  test('with no usable channel is refused, and leaves nothing', async () => {
    const store = newStore();
    const path = file('a.mcap', await mcap(every(20, 0, 100).map((ms) => entry('/door', 'std_msgs/msg/Bool', ms))));
    await expect(importLog(store, { path })).rejects.toThrow(/no usable channel/);
    await expect(importLog(store, { path, map: ['/door.dat'] })).rejects.toThrow(/no numeric field.*\/door\.data/);
    expect([store.list(), store.bin()]).toEqual([[], []]);
  });
});

describe('a measured run', () => {
  test('passes no bound on what was not measured, and says that it has no simulation', async () => {
    const { run, store } = await driven({ durationS: 1 });
    const summary = run.summary();
    const unmeasured = [
      'energy.fuelJ',
      'farm.maxRutM',
      'timing.hiddenSilences',
      'timing.latency.total.maxMs',
      'ending.rollover',
    ];
    for (const key of unmeasured) expect(verdictOf(summary, { expect: { [key]: { max: 1 } } }).passed, key).toBe(false);
    expect(JSON.parse(JSON.stringify(summary)).energy.fuelJ).toBeNull();
    expect(valueOf(summary, 'vehicle.maxSpeedMps')).toBe(2);
    await expect(verifyRun(run)).rejects.toThrow(/measured.*cannot be verified/);
    expect(() => prepareBranch(store, { runId: run.id, step: 0, sameArrivals: false })).toThrow(
      /measured.*cannot be branched/,
    );
    expect(inspectStep(new Replay(run), 5).warning).toMatch(/measured/);
  });

  test('is identical to itself, gaps and all, and not to one whose gap is elsewhere', async () => {
    const { store, runId } = await driven({ durationS: 2, imuGapS: 0.2 });
    const other = await imported(await writeDrive(scratch('b.mcap'), { durationS: 2, imuGapS: 0.5 }), {}, store);
    const options = compareOptions.parse({});
    const verdicts = [runId, other.runId].map(
      (id) => compareSaved(store, { baselineId: runId, runIds: [id], options })[0].verdict,
    );
    expect(verdicts).toEqual(['identical', 'outside']);
  });

  test.each(['csv', 'mcap', 'bundle'] as const)('comes back the same from %s', async (format) => {
    const { run } = await driven({ durationS: 2, overrideS: 1.5, imuGapS: 0.2 });
    const [path, store] = [scratch(`out.${format}`), newStore()];
    await exportRun(run, { format, path });
    const id = format === 'bundle' ? await importBundle(path, () => store) : (await importLog(store, { path })).runId;
    const keys = run.channels.map(({ key }) => key);
    expect(store.run(id).columns(keys, 0, 240)).toEqual(run.columns(keys, 0, 240));
    expect(store.run(id).summary().disengagements).toMatchObject([{ timeS: expect.closeTo(1.5, 2) }]);
  });
});

describe('a CSV file', () => {
  const rows = every(100, 0, 1100).map((ms) => `${ms / 1000};36;0,1;${ms};x`);
  const text = ['time (s);speed (km/h);delta;Öl;note', ...rows.toReversed()].join('\r\n');

  test('is mapped with units and expressions, which are remembered', async () => {
    const map = ['vehicle.speedMps=speed', 'dbw.steeringDeg = 17 * delta [rad]'];
    const { store } = await imported(file('a.csv', text), { map });
    const { run } = await imported(file('b.csv', text), {}, store);
    expect(at(run, 'vehicle.speedMps', 0.5)).toBeCloseTo(10, 5);
    expect(at(run, 'dbw.steeringDeg', 0.5)).toBeCloseTo(97.403, 3);
    expect(at(run, 'log.Ol', 0.55)).toBe(500);
    // A column that is mapped to a measurement is no command.
    expect(valueOf(run.summary(), 'timing.timeoutCount')).toBeNull();
  });

  test.each([
    ['vehicle.speedMp=speed', /no such channel.*vehicle\.speedMps/],
    ['vehicle.yawRad=speed', /km\/h, which cannot be made into rad/],
    ['vehicle.yawRad=2 * delt', /no column "delt"/],
    ['vehicle.yawRad=note', /holds no numbers/],
  ])('refuses the mapping %s', async (line, message) => {
    await expect(imported(file('a.csv', text), { map: [line] })).rejects.toThrow(message);
  });

  test('has its columns mapped in any letter case, unless that tells two apart', async () => {
    const path = file('a.csv', 'time_s,VX [km/h],X,x\n0,36,1,2\n0.1,36,1,2\n');
    const { run } = await imported(path, { map: ['vehicle.speedMps=vx', 'vehicle.xM=x'] });
    expect([at(run, 'vehicle.speedMps', 0), at(run, 'vehicle.xM', 0)]).toEqual([10, 2]);
  });

  test.each(['s,mph,ft,deg/s', '[s],[mph],[ft],(deg/s)'])('takes units from the row %s', async (units) => {
    const text = `time,Speed,vehicle.xM,vehicle.yawRateRadPerS\n${units}\n0,10,100,90\n0.1,10,100,90\n`;
    const { run } = await imported(file('a.csv', text), { map: ['vehicle.speedMps=Speed'] });
    const values = ['speedMps', 'xM', 'yawRateRadPerS'].map((name) => at(run, `vehicle.${name}`, 0));
    expect(values).toEqual([4.4704, 30.48, Math.PI / 2].map((value) => expect.closeTo(value, 4)));
  });

  test('has percentages as a spreadsheet writes them', async () => {
    const path = file('a.csv', 'time_s;fuel;pedal;Throttle\n0;40%;0,5 %;0,25%\n1;40%;0,5 %;0,25%\n');
    const { run, said } = await imported(path, { map: ['dbw.brakePercent=pedal'] });
    const values = ['log.fuel', 'dbw.brakePercent', 'dbw.throttleCmdPercent'].map((key) => at(run, key, 0));
    expect(values).toEqual([40, 0.5, 0.25]);
    expect(run.channels.find(({ key }) => key === 'log.fuel')!.unit).toBe('%');
    expect(said).not.toContain('not a number');
  });

  test('tells of cells that it cannot read, but not of words, dates or blanks', async () => {
    const rows = ['0,12.5 V,1,ok,fast,2026-03-04,N/A,5%,L', '0.1,12.4 V,#DIV/0!,ok,fast,2026-03-04,2,5%,L'];
    const headings = 'time_s,battery,oil,note,vehicle.speedMps,day,fuel,load [kg],gear';
    const { warnings } = await imported(file('a.csv', [headings, ...rows].join('\n')));
    expect(warnings.flatMap(({ message }) => /^(.*) Write bare/.exec(message)?.[1] ?? []).sort()).toEqual([
      '"#DIV/0!" in the column "oil" is not a number. Left out: 1 cell.',
      '"12.5 V" in the column "battery" is not a number. The column is left out.',
      '"5%" in the column "load [kg]" is not a number. The column is left out.',
      '"fast" in the column "vehicle.speedMps" is not a number. The column is left out.',
    ]);
  });

  test('keeps columns of one name apart, and maps the one whose unit is named', async () => {
    const path = file('a.csv', 'time_s,V (km/h),V (m/s),Temp (C),Temp (C)\n0,7,3,20,90\n1,7,3,20,90\n');
    const valuesOf = ({ run }, ...keys: string[]): number[] => keys.map((key) => at(run, key, 0));
    expect(valuesOf(await imported(path), 'log.V', 'log.V_2', 'log.Temp', 'log.Temp_2')).toEqual([7, 3, 20, 90]);
    expect(valuesOf(await imported(path, { map: ['vehicle.speedMps=V [m/s]'] }), 'vehicle.speedMps')).toEqual([3]);
  });

  test('takes the answer about a pedal for that pedal alone', async () => {
    const map = ['dbw.throttlePercent=a', 'dbw.brakePercent=b'];
    const { run } = await imported(file('a.csv', 'time_s,a,b\n0,30,1\n1,30,1\n'), {
      map,
      options: { pedalUnit: 'fraction' },
    });
    expect([at(run, 'dbw.throttlePercent', 0), at(run, 'dbw.brakePercent', 0)]).toEqual([30, 100]);
  });

  test.each([
    ['latitude,longitude', '-60,-10', '-60.001,-10.001'],
    ['lat,long', '60° S,10W', '60.001° S,10.001W'],
    ['Latitude (WGS84),Longitude (decimal degrees)', '-60,-10', '-60.001,-10.001'],
    ['lat,NS,lon,EW', '60,S,10,W', '60.001,S,10.001,W'],
    ['Latitude (°S),Longitude (°W)', '60,10', '60.001,10.001'],
  ])('under %s is put on the map, going south-west', async (headings, first, second) => {
    const { run } = await imported(file('a.csv', `time_s,${headings}\n0,${first}\n1,${second}\n`));
    // At 60 degrees, a degree is 55,800 m of longitude and 111,412 m of latitude.
    expect([at(run, 'vehicle.xM', 1), at(run, 'vehicle.yM', 1)]).toEqual(
      [-55.8, -111.4].map((m) => expect.closeTo(m, 1)),
    );
  });

  test('does not take the direction of travel for a hemisphere', async () => {
    const { run } = await imported(file('a.csv', 'time_s,lat,lon,direction\n0,50,5,E\n1,50,5,W\n'));
    expect(at(run, 'gps.longitudeDeg', 1)).toBe(5);
  });

  test('with degrees and minutes run together says so, and lateral acceleration is no latitude', async () => {
    const saidOf = async (headings: string) =>
      (await imported(file('a.csv', `time_s,${headings}\n0,4200,9336\n1,4200,9336\n`))).said;
    expect(await saidOf('latitude,longitude')).toContain('latitude 4200 and longitude 9336, is nowhere');
    expect((await imported(file('a.csv', 'time_s,lat,lon,fix\n0,50,5,0\n1,50,5,0\n'))).said).toContain(
      'No row has a fix',
    );
    expect(await saidOf('Lat (g),Lon (g)')).toContain("No column is one of Furrow's channels");
  });

  test('is not written over by its own export', async () => {
    const path = file('a.csv', 'time_s,a\n0,1\n1,2\n');
    await expect(exportRun((await imported(path)).run, { format: 'csv', path })).rejects.toThrow(
      'the run was made from',
    );
  });

  test('says which column it took for a command, and charts that', async () => {
    const { run, table } = await imported(file('a.csv', 'time_s,Brake (bar)\n0,12\n0.05,12\n'));
    expect(table!.columns).toContainEqual({ heading: 'Brake (bar)', use: 'brake command, in bar' });
    expect(at(run, 'dbw.brakeCmdBar', 0)).toBe(12);
  });

  test.each([
    ['dbw.throttlePercent', { pedalUnit: 'fraction' }, 50],
    ['dbw.steeringDeg', { steeringUnit: 'rad' }, 28.648],
  ] as const)('asks for the unit of a small column that is mapped to %s', async (key, options, expected) => {
    const [path, map] = [file('a.csv', 'time_s,a\n0,0.5\n0.1,0.5\n'), [`${key}=a`]];
    await expect(imported(path, { map })).rejects.toMatchObject({ question: { option: Object.keys(options)[0] } });
    expect(at((await imported(path, { map, options })).run, key, 0)).toBeCloseTo(expected, 3);
  });

  test('tells of its progress while it is read', async () => {
    const shares: number[] = [];
    const path = file(
      'a.csv',
      `time_s,a\n${every(1, 0, 999)
        .map((ms) => `${ms / 1000},${'1'.padEnd(200)}\n`)
        .join('')}`,
    );
    await importLog(newStore(), { path }, { onProgress: (done, total) => shares.push(done / total) });
    expect(shares).toEqual(shares.toSorted());
    expect(shares.filter((share) => share > 0 && share < 0.8).length).toBeGreaterThan(1);
  });

  test('in which nothing moves says so', async () => {
    const { said } = await imported(file('a.csv', 'time_s,vehicle.speedMps\n0,0\n0.1,0\n'));
    expect(said).toContain('never moves');
  });
});

describe('a replay', () => {
  test('starts from the logged state at any moment, and follows the override', async () => {
    const { run, store } = await driven({ durationS: 8, overrideS: 7 });
    const settings = { 'vehicle.start.driveMode': 'turf', 'polaris.steering.ratio': TRUTH.ratio };
    const [replay, part] = await replayed(store, { runId: run.id, from: 300, settings });
    expect(at(part, 'vehicle.xM', 1)).toBe(at(run, 'vehicle.xM', 3.5));
    expect(part.summary().disengagements).toMatchObject([{ timeS: 4.5 }]);
    for (const key of ['vehicle.xM', 'vehicle.yM'])
      expect(Math.abs(at(replay, key, 4) - at(part, key, 4))).toBeLessThan(0.3);
    expect([0.1, 4.4, 4.6].map((timeS) => at(replay, 'dbw.enabled', timeS))).toEqual([1, 1, 0]);
    expect(replay.setup().scenario.vehicle.overrides).toMatchObject({ 'dbw.system_sync_mode': 2 });
    expect((await verifyRun(replay)).verified).toBe(true);
  });

  test('starts with the wheel, the pedals and the turn as they were logged', async () => {
    const store = newStore();
    const script = [{ atS: 0, throttlePercent: 30, steeringDeg: 200 }];
    const path = scratch('a.mcap');
    await exportRun(await saveRun(store, { durationS: 5, controller: { kind: 'script', script } }), {
      format: 'mcap',
      path,
    });
    const { runId } = await importLog(store, { path });
    const [replay, part] = await replayed(store, { runId, from: 481 });
    const errors = (key: string): number[] =>
      [0, 0.025, 0.1, 0.9].map((timeS) => at(replay, key, timeS) / at(part, key, timeS) - 1);
    expect(Math.max(...['dbw.steeringDeg', 'dbw.throttlePercent'].flatMap(errors).map(Math.abs))).toBeLessThan(0.01);
    // No log shows how the tyres were bent, so the turn slackens while they take up their load.
    expect(Math.max(...errors('vehicle.yawRateRadPerS').map(Math.abs))).toBeLessThan(0.2);
    expect(Math.abs(replay.summary().energy.residualJ)).toBeLessThan(1e-6);
  });

  test('of a log with no word of the state waits for its enable message', async () => {
    const commands = every(20, 0, 1000).map((ms) => command('ulc', ms, { cmd: 2, cmd_type: 1, enable: true }));
    const { run, store } = await imported(file('a.mcap', await mcap([...commands, command('enable', 500)])));
    const [replay] = await replayed(store, { runId: run.id });
    expect([0.4, 0.6].map((timeS) => at(replay, 'dbw.enabled', timeS))).toEqual([0, 1]);
  });
});

describe("a logger's own columns", () => {
  test.each([
    ['vehicle.speedMps', 'spd_kph', 7.2, 2],
    ['vehicle.speedMps', 'v_km_h', 7.2, 2],
    ['dbw.steeringDeg', 'wheelAngleRad', Math.PI, 180],
    ['vehicle.yawRateRadPerS', 'gyro_deg_per_s', 180, Math.PI],
    ['vehicle.yawRateRadPerS', 'yaw_rate_deg', 180, Math.PI],
    ['vehicle.lateralAccelMps2', 'ay_g', 1, 9.80665],
    ['vehicle.speedMps', 'v_ms', 2, 2],
  ])('give %s the unit that ends %s', async (key, heading, written, expected) => {
    const path = file('a.csv', `time_s,${heading}\n0,${written}\n0.1,${written}\n`);
    const { run } = await imported(path, { map: [`${key}=${heading}`] });
    expect(at(run, key, 0.05)).toBeCloseTo(expected, 4);
  });

  test('say which unit was read from a name, and yield to one that is given', async () => {
    const path = file('a.csv', 'time_s,x_cm,y_cm\n0,300,4\n0.1,300,4\n');
    const { run, sources } = await imported(path, { map: ['vehicle.xM=x_cm', 'vehicle.yM=y_cm [m]'] });
    expect([at(run, 'vehicle.xM', 0), at(run, 'vehicle.yM', 0)]).toEqual([3, 4]);
    expect(sources).toMatchObject({ 'vehicle.xM': 'x_cm [cm]', 'vehicle.yM': 'y_cm [m]' });
  });

  test('have no position while the receiver writes zeros for want of a fix', async () => {
    const path = file('a.csv', 'time_s,lat,lon\n0,0,0\n1,45,0\n2,45.0001,0\n3,0,0\n4,45.0003,0\n');
    const { run, sources } = await imported(path, { map: ['gps.latitudeDeg=lat', 'gps.longitudeDeg=lon'] });
    expect(sources).toMatchObject({ 'vehicle.xM': 'lon, joined by lines', 'vehicle.yM': 'lat, joined by lines' });
    expect([0.5, 3].map((timeS) => at(run, 'vehicle.yM', timeS))).toEqual([NaN, NaN]);
    // A degree of latitude is 111.13 km there.
    expect(at(run, 'vehicle.yM', 4)).toBeCloseTo(33.3, 1);
  });
});
