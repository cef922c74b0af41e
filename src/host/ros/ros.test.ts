import { MessageReader, MessageWriter } from '@foxglove/rosmsg2-serialization';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Message } from '../../core/link/message.ts';
import { simulationOf, stepTo } from '../../core/run/run.fixture.ts';
import { DriveMode } from '../../core/vehicle/command.ts';
import { Polaris } from '../../core/vehicle/polaris.ts';
import { createWorld } from '../../core/world/world.ts';
import { serialize } from './cdr.ts';
import { BadMessage, COMMAND_KINDS, COMMAND_TOPICS, commandRow, type RosMessage } from '../../core/ros/commands.ts';
import { zeroMessage } from '../../core/ros/definitions.ts';
import { definitionsOf } from './parsed.ts';
import { parseLooseJson } from './json.ts';
import { checkMessage } from '../../core/ros/check.ts';
import { commandMessages } from './recorded.ts';
import { logMessage, Reporter, REPORTS, ROSOUT, TRANSFORMS } from '../../core/ros/reports.ts';

describe('loose JSON', () => {
  test("takes Python's bare words, and leaves strings alone", () => {
    expect(parseLooseJson('{"a":NaN,"b":[Infinity,-Infinity],"c":"NaN \\" Infinity"}')).toEqual({
      a: NaN,
      b: [Infinity, -Infinity],
      c: 'NaN " Infinity',
    });
  });

  test('agrees with JSON.parse wherever that succeeds', async () => {
    await fc.assert(
      fc.property(fc.jsonValue(), fc.string(), (value, text) => {
        const json = JSON.stringify([value, `${text}NaN`, { [`Infinity${text}`]: 1 }]);
        expect(parseLooseJson(json)).toEqual(JSON.parse(json));
      }),
      { seed: 1 },
    );
  });

  test.each(['2Infinity', 'NaN5', '{"a":NaN', '"NaN', '0.Infinity'])('refuses %s', (text) => {
    expect(() => parseLooseJson(text)).toThrow(SyntaxError);
  });
});

describe('commands', () => {
  test('have the wire layout of ds_dbw', () => {
    const bytes = serialize(COMMAND_TOPICS.steering.type, { cmd: 1, cmd_rate: 2, cmd_type: 2, enable: true });
    const [cdr, stamp, frameId] = ['00010000', '0000000000000000', '0100000000000000'];
    expect(Buffer.from(bytes).toString('hex')).toBe(`${cdr}${stamp}${frameId}0000803f000000400000000002010000`);
  });

  test('read NaN as the default limit, and Infinity or a negative as none', () => {
    const rates = [NaN, null, Infinity, -5, 200].map(
      (cmd_rate) => commandRow('steering', { cmd_rate })?.[Message.steeringRate],
    );
    expect(rates).toEqual([0, 0, -1, -1, 200]);
  });

  test.each([NaN, Infinity, 1e39])('refuse a cmd of %d', (cmd) => {
    expect(() => commandRow('ulc', { cmd, cmd_type: 1 })).toThrow(BadMessage);
  });

  test('take NaN with CMD_NONE as idle', () => {
    expect(commandRow('ulc', { cmd: NaN, cmd_type: 0, enable: true })).toEqual(commandRow('ulc', { enable: true }));
  });

  test('take an unknown type or gear as NONE', () => {
    expect(commandRow('brake', { cmd: 5, cmd_type: 99 })?.[Message.brakeType]).toBe(0);
    expect(commandRow('gear', { cmd: { value: 99 } })).toBeNull();
  });

  test.each(Object.values(DriveMode).slice(1))('carry drive mode %d there and back', (mode) => {
    const row = commandRow('driveMode', { awd_mode_cmd: { value: 1 } })!.with(Message.driveMode, mode);
    expect(commandRow(...commandMessages(row, 0)[0])).toEqual(row);
  });

  test('that pass the check give a finite row, which gives the same message again', async () => {
    const value = fc.oneof(
      { arbitrary: fc.boolean(), weight: 2 },
      fc.nat(15),
      fc.double(),
      fc.record({ value: fc.nat(8) }),
      fc.jsonValue(),
    );
    const messageOf = (kind: (typeof COMMAND_KINDS)[number]): fc.Arbitrary<RosMessage> =>
      fc.dictionary(fc.constantFrom('other', ...Object.keys(zeroMessage(COMMAND_TOPICS[kind].type))), value, {
        maxKeys: 3,
      });
    const cases = fc.constantFrom(...COMMAND_KINDS).chain((kind) => fc.tuple(fc.constant(kind), messageOf(kind)));
    await fc.assert(
      fc.property(cases, ([kind, message]) => {
        let row: Float64Array | null = null;
        try {
          checkMessage(COMMAND_TOPICS[kind].type, message);
          row = commandRow(kind, message);
        } catch (error) {
          expect(error).toBeInstanceOf(BadMessage);
        }
        if (!row) return;
        expect(row.every(Number.isFinite)).toBe(true);
        expect(commandRow(...commandMessages(row, 0)[0])).toEqual(row);
      }),
      { seed: 2, numRuns: 1000 },
    );
  });
});

describe('reports', () => {
  const origin = { latitudeDeg: 45, longitudeDeg: 10 };

  test.each([...REPORTS, TRANSFORMS])('on $topic have exactly the fields of their type', (report) => {
    const message = new Reporter(new Polaris(), 120, origin).message(report);
    const decoded = new MessageReader(definitionsOf(report.type)).readMessage(serialize(report.type, message));
    const shape = (value: unknown): unknown =>
      typeof value === 'object'
        ? Object.entries(value!)
            .map(([key, item]) => [key, shape(item)])
            .sort()
        : typeof value;
    expect(shape(message)).toEqual(shape(decoded));
  });

  test("have the bytes that Foxglove's writer gives them, with or without their zeros", () => {
    const { polaris } = stepTo(simulationOf({ durationS: 1, controller: { steeringDeg: 90 } }));
    const reporter = new Reporter(polaris, 120, origin);
    reporter.advance();
    const expected = (type: string, message: RosMessage): Uint8Array =>
      new MessageWriter(definitionsOf(type)).writeMessage(message);
    for (const report of [...REPORTS, TRANSFORMS]) {
      for (const message of [reporter.message(report), reporter.sparseMessage(report)]) {
        expect(serialize(report.type, message), report.topic).toEqual(expected(report.type, reporter.message(report)));
      }
    }
    for (const { type } of Object.values(COMMAND_TOPICS)) expect(serialize(type, {})).toEqual(expected(type, {}));
  });

  test('carry text that is not ASCII', () => {
    const bytes = serialize(ROSOUT.type, logMessage('4 m² at 20°', 0));
    expect(new MessageReader(definitionsOf(ROSOUT.type)).readMessage(bytes)).toMatchObject({ msg: '4 m² at 20°' });
  });

  test("come at ds_dbw's rates", () => {
    const reporter = new Reporter(new Polaris(), 120, origin);
    const counts: Record<string, number> = {};
    for (let step = 0; step < 120; step++) {
      reporter.advance();
      for (const report of REPORTS) if (reporter.isDue(report)) counts[report.topic] = (counts[report.topic] ?? 0) + 1;
    }
    expect(counts).toMatchObject({
      '/clock': 120,
      '/vehicle/steering/report': 100,
      '/vehicle/brake/info': 100,
      '/vehicle/drive_mode/report': 10,
      '/vehicle/brake/report': 50,
      '/vehicle/dbw_enabled': 20,
      '/vehicle/gear/report': 10,
      '/vehicle/fuel_level': 2,
      '/vehicle/gps/fix': 1,
    });
  });

  test('place the fix by the length of a degree at 45 degrees north', () => {
    const polaris = new Polaris();
    polaris.reset(createWorld(), 788.47, 1111.32, 0);
    const fix = new Reporter(polaris, 120, origin).message(REPORTS.find(({ topic }) => topic.endsWith('/fix'))!);
    expect(fix).toMatchObject({ latitude: expect.closeTo(45.01, 6), longitude: expect.closeTo(10.01, 6) });
  });
});

test('a route of thousands of poses is written whole', () => {
  const poses = Array.from({ length: 5000 }, (_, x) => ({ pose: { position: { x } } }));
  const reader = new MessageReader<{ poses: typeof poses }>(definitionsOf('nav_msgs/msg/Path'));
  const read = reader.readMessage(serialize('nav_msgs/msg/Path', { poses }));
  expect(read.poses.map(({ pose }) => pose.position.x)).toEqual(poses.map(({ pose }) => pose.position.x));
});
