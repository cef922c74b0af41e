/** What a log from the field says happened. */
import { describe, expect, test } from 'vitest';
import { Edge, Message } from '../../core/link/message.ts';
import { timeoutNotes } from '../../protocol/log-wording.ts';
import type { LogInspection } from '../../protocol/logs.ts';
import { saved } from '../files.fixture.ts';
import type { RosMessage } from '../../core/ros/commands.ts';
import { column, command, entry, every, mcap, ZERO_MS, type Entry, readCommands } from './bags.fixture.ts';
import { inspectLog } from './inspect.ts';

const stamped = (atMs: number): RosMessage => ({
  header: { stamp: { sec: 7 + Math.floor(atMs / 1000), nanosec: (atMs % 1000) * 1e6 } },
});
const speed = (atMs: number, fields: RosMessage = {}): Entry =>
  command('ulc', atMs, { cmd: 2, cmd_type: 1, enable: true, ...fields });
const speeds = (fromMs: number, toMs: number): Entry[] =>
  every(20, fromMs, toMs).map((atMs) => speed(atMs, stamped(atMs)));
const enabled = (toMs: number, isOn: (atMs: number) => boolean = () => true): Entry[] =>
  every(50, 0, toMs).map((atMs) => entry('/vehicle/dbw_enabled', 'std_msgs/msg/Bool', atMs, { data: isOn(atMs) }));
const report = (name: 'Steering' | 'Brake' | 'System', toMs: number, fields: (atMs: number) => RosMessage): Entry[] =>
  every(name === 'System' ? 100 : 20, 0, toMs).map((atMs) =>
    entry(`/vehicle/${name.toLowerCase()}/report`, `ds_dbw_msgs/msg/${name}Report`, atMs, fields(atMs)),
  );

const bag = async (...parts: Entry[][]): Promise<string> =>
  saved('a.mcap', await mcap(parts.flat().sort((a, b) => a.atMs - b.atMs)));
const inspect = async (...parts: Entry[][]): Promise<LogInspection> => inspectLog(await bag(...parts));

/** What came from 1 s to 1.4 s is written at 1.4 s. */
const held = (entries: Entry[]): Entry[] =>
  entries.map((each) => (each.atMs > 1000 && each.atMs < 1400 ? { ...each, atMs: 1400 } : each));

describe('a disengagement', () => {
  const system = (code: number, name = ''): Entry[] =>
    report('System', 2000, (atMs) => ({
      system_sync_mode: { value: 2 },
      ...(atMs < 1200 ? { state: { value: 2 } } : { reason_disengage: code, reason_disengage_str: name }),
    }));
  const falls = enabled(2000, (atMs) => atMs < 1200);
  const wheel = report('Steering', 2000, (atMs) => ({ override_active: atMs >= 1200 }));
  const restingFoot = report('Brake', 2000, () => ({ override_active: true }));

  test.each([
    ['the system report', [falls, system(0x26, 'SteerRptOverride')], 'SteerRptOverride', 'The driver took the wheel.'],
    ['its code alone', [system(0x44)], 'BrakeCmdTimeout', 'The brake commands timed out.'],
    ['a name that is new', [system(0xb1, 'DriverDoor')], 'DriverDoor', 'The vehicle gave the reason DriverDoor.'],
    ['an override flag', [falls, wheel, restingFoot], 'SteerRptOverride', 'The driver took the wheel.'],
    ['that flag alone', [wheel], 'SteerRptOverride', 'The driver took the wheel.'],
    ['a request', [falls, [command('disable', 1190)]], 'SystemDisableCmd', 'A disable message was sent.'],
    ['nothing', [falls, restingFoot], 'Unknown', 'The log does not say why.'],
  ])('is explained by %s, and healthy reports have no timeouts', async (_name, parts, reason, explanation) => {
    const { disengagements, streams } = await inspect(speeds(0, 2000), ...parts);
    expect(disengagements).toEqual([{ timeS: 1.2, reason, explanation }]);
    expect(streams.filter(({ timeoutCount, marginalCount }) => timeoutCount + marginalCount > 0)).toEqual([]);
  });
});

describe('commands that fall silent', () => {
  test.each([
    ['count if the log goes on', [enabled(3000)], 1],
    ['count if their timeout is what disabled the system', [enabled(3000, (atMs) => atMs < 1080)], 1],
    ['do not count after dbw_enabled fell', [enabled(3000, (atMs) => atMs < 1000)], 0],
    ['do not count after a disable message', [[command('disable', 985), command('gear', 3000)]], 0],
    ['do not count after enable false', [[speed(1000, { enable: false })], enabled(3000)], 0],
    ['do not count if the log ends with them', [enabled(1060)], 0],
  ])('for good %s', async (_name, parts, count) => {
    const [stream] = (await inspect(speeds(0, 1000), ...parts)).streams;
    expect([stream.timeoutCount, stream.stoppedAtS]).toEqual([count, count ? 0.98 : null]);
  });

  test('count only while enabled', async () => {
    const on = enabled(3000, (atMs) => atMs > 1500);
    const [stream] = (await inspect(speeds(0, 500), speeds(1000, 2000), speeds(2200, 3000), on)).streams;
    expect(stream).toMatchObject({ timeouts: [{ atS: 1.98, gapMs: 220 }], timeoutCount: 1, disabledCount: 1 });
    expect(timeoutNotes(stream).join(' ')).toMatch(/cannot tell whether the controller .* Not counted: 1 silence/);
  });
});

describe('the recorder', () => {
  test('is blamed when all topics stall together and the stamps stay regular', async () => {
    const path = await bag(held(speeds(0, 2000)), held(enabled(2000)));
    const { recorderStalls, streams } = await inspectLog(path);
    expect([recorderStalls, streams[0].timeoutCount]).toEqual([[{ atS: 1, gapMs: 400 }], 0]);
    const { messages, warnings } = await readCommands(path, {});
    expect(column(messages, Message.madeS)).toEqual(every(20, 0, 2000).map((atMs) => atMs / 1000));
    expect(warnings[0].message).toMatch(/^The recorder stalled for 400 ms at 1.00 s/);
  });

  test("is found by a report's stamps when the commands have none", async () => {
    const { recorderStalls, streams } = await inspect(
      held(every(20, 0, 2000).map((atMs) => speed(atMs))),
      held(report('Steering', 2000, stamped)),
    );
    expect([recorderStalls.length, streams[0].maxGapMs]).toEqual([1, 20]);
  });

  test('does not hide a pause of the controller during its stall', async () => {
    const { streams } = await inspect(held([...speeds(0, 1120), ...speeds(1300, 2000)]), held(enabled(2000)));
    expect(streams[0].timeouts).toEqual([{ atS: 1.1, gapMs: 200 }]);
  });

  test.each([
    ['another topic goes on', [held(speeds(0, 2000)), enabled(2000)], 1],
    ['there are only commands', [held(speeds(0, 2000))], 1],
    ['the stamps pause too', [speeds(0, 1020), speeds(1400, 2000), held(enabled(2000))], 0],
  ])('is not blamed when %s', async (_name, parts, heldUpCount) => {
    const { recorderStalls, streams } = await inspect(...parts);
    expect(recorderStalls).toEqual([]);
    expect(streams[0]).toMatchObject({ timeouts: [{ atS: 1, gapMs: 400 }], heldUpCount });
  });
});

test('times of zero from before the clock began are left out', async () => {
  const path = await bag([speed(ZERO_MS), speed(ZERO_MS)], speeds(0, 1000));
  const { durationS, streams, warnings } = await inspectLog(path);
  expect([durationS, streams[0].count, streams[0].timeoutCount]).toEqual([0.98, 50, 0]);
  expect(warnings[0].message).toMatch(/^Left out: 2 messages at time zero/);
  expect((await readCommands(path, {})).durationS).toBe(1.005);
});

describe('a replay', () => {
  const switches = async (parts: Entry[][], options = {}): Promise<number[][]> => {
    const { messages } = await readCommands(await bag(speeds(0, 3000), ...parts), options);
    const times = column(messages, Message.madeS);
    return column(messages, Message.edges).flatMap((edge, row) => (edge ? [[times[row], edge]] : []));
  };
  const pause = enabled(3000, (atMs) => atMs < 1000 || atMs >= 2000);

  test("follows dbw_enabled, at the request's time where there is one", async () => {
    expect(await switches([pause, [command('enable', 1970)]])).toEqual([
      [0, Edge.enable],
      [1, Edge.disable],
      [1.97, Edge.enable],
    ]);
  });

  test('leaves out a request that the vehicle refused', async () => {
    expect(await switches([pause, [command('enable', 1200)]])).toEqual([
      [0, Edge.enable],
      [1, Edge.disable],
      [2, Edge.enable],
    ]);
  });

  test('of a part starts as the vehicle then was', async () => {
    expect(await switches([pause], { fromS: 1.5 })).toEqual([[0.5, Edge.enable]]);
  });

  test.each([
    [[speeds(0, 100), enabled(100, () => false)], /never enabled/],
    [[[speed(0, { cmd_type: 0 })]], /none of them moves/],
  ])('that cannot move the vehicle says why (%#)', async (parts, why) => {
    expect((await readCommands(await bag(...parts), {})).warnings[0].message).toMatch(why);
  });

  test('keeps an idle command whose value is NaN', async () => {
    const { messages, warnings } = await readCommands(await bag([speed(0), speed(20, { cmd: NaN, cmd_type: 0 })]), {});
    expect([column(messages, Message.ulcCmd), column(messages, Message.ulcType), warnings]).toEqual([
      [2, 0],
      [1, 0],
      [],
    ]);
  });
});
