import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Edge, Flag, Message } from '../../core/link/message.ts';
import type { LogOptions } from '../../core/scenario/outside.ts';
import { saved, temporaryFolder } from '../files.fixture.ts';
import { column, readCommands } from './bags.fixture.ts';
import { numberToNs } from './cells.ts';
import { inspectLog } from './inspect.ts';
import { readLogCadence } from './scenario.ts';

const csv = (...lines: string[]): string => saved('log.csv', lines.join('\n'));

async function timesOf(lines: string[], options: LogOptions = {}): Promise<number[]> {
  return [...(await readLogCadence(csv(...lines), options)).timesS];
}

describe('times', () => {
  test.each([
    ['time', '0', '0.02', '0.25'],
    ['Time [ms]', '100', '120', '350'],
    ['timeMs', '100', '120', '350'],
    ['t_us', '0', '20000', '250000'],
    ['timestamp', '1532457927.40', '1532457927.42', '1532457927.65'],
    ['timestamp', '1532457927400', '1532457927420', '1532457927650'],
    ['%time', '1790000000000000001', '1790000000020000001', '1790000000250000001'],
    ['seconds', '0', '2e-2', '2.5E-1'],
    ['when', '2026-03-04T23:59:59.9Z', '2026-03-05T01:59:59.92+02:00', '2026-03-05 00:00:00.150'],
    ['Date', '3/4/2026 11:59:59.90 AM', '3/4/2026 11:59:59.92 AM', '3/4/2026 12:00:00.15 PM'],
    ['Zeit', '"04.03.2026 23:59:59,9"', '"04.03.2026 23:59:59,92"', '"05.03.2026 00:00:00,15"'],
    ['time', '23:59:59.90', '23:59:59.92', '00:00:00.15'],
    ['time', '59:59.90', '59:59.92', '00:00.15'],
    ['stamp.sec,stamp.nanosec', '7,900000000', '7,920000000', '8,150000000'],
    ['time', '0', '0,02', '0,25'],
    ['time (s);x', '1.200,00;a', '1.200,02;b', '1.200,25;c'],
    ['time,x\n-,-', '0,1', '0.02,1', '0.25,1'],
    ['time  x', '0  1', '0.02  1', '0.25  1'],
    ['', '0', '0.02', '0.25'],
  ])('under "%s" as %s, %s', async (...lines) => {
    expect(await timesOf(lines)).toEqual([0, 0.02, 0.25]);
  });

  test.each([
    [['time', '0', '20'], '--time-unit', { timeUnit: 'ms' }, 0.02],
    [['time', '1500000000', '1520000000'], '--time-unit', { timeUnit: 'ns' }, 0.02],
    [['a,b', '0,1', '0.02,2'], '--time-column', { timeColumn: 'A' }, 0.02],
    [['sent time,received time', '0,0', '0.02,0.5'], '--time-column', { timeColumn: '2' }, 0.5],
    [['time_ms;x', '1,000;1', '1,020;1'], '--decimal', { decimal: 'point' }, 0.02],
    [['time', '01/02/2026 23:59:59', '02/02/2026 00:00:01'], '--date-order', { dateOrder: 'dmy' }, 2],
  ] as const)('in %j are ambiguous, and the message names %s', async (lines, flag, options, secondS) => {
    await expect(timesOf([...lines])).rejects.toThrow(flag);
    expect(await timesOf([...lines], options)).toEqual([0, secondS]);
  });

  test('that are missing leave their rows out, with a warning', async () => {
    const { warnings, streams } = await inspectLog(
      csv('time,x', '0,1', '#REF!,1', '0.5,1', 'time,x', '1,1', 'Total,3'),
    );
    expect(streams[0].count).toBe(3);
    expect(warnings).toMatchObject([{ line: 3, message: '"#REF!" is not a time. Left out: 2 rows.' }]);
  });

  test('far out of order give the figures of the sorted rows', async () => {
    const rows = Array.from({ length: 9000 }, (_, i) => `${(9000 - i) * 20}`);
    expect((await inspectLog(csv('time_ms', ...rows))).streams[0]).toMatchObject({ rateHz: 50, maxGapMs: 20 });
  });
});

describe('commands', () => {
  test.each(['tick', 'tick ms', 'Tick [ms]'])('find the column %s over a row of units', async (timeColumn) => {
    const path = csv('time,tick,steering_deg', 's,ms,deg', '0,0,100', '5,20,100');
    expect((await inspectLog(path, { timeColumn })).durationS).toBeCloseTo(0.02);
  });

  test('take their units from the headings', async () => {
    const path = csv('time,Steering,Speed [km/h],brake %,gear', 's,rad,km/h,%,', '0,0.5,36,0.5,L', '0.02,,18,,');
    const { messages } = await readCommands(path, {});
    expect(column(messages, Message.streams)).toEqual([1, 2, 8, 0, 8]);
    expect(column(messages, Message.steeringCmd)[0]).toBeCloseTo(28.648, 3);
    expect(column(messages, Message.brakeCmd)[1]).toBe(0.5);
    expect(column(messages, Message.ulcCmd)).toEqual([0, 0, 10, 0, 5]);
    expect(column(messages, Message.gear)[3]).toBe(5);
    expect(column(messages, Message.edges)[0]).toBe(Edge.enable);
  });

  test.each([
    ['steering', '0.5', 'steeringUnit', 'deg', Message.steeringCmd, 0.5],
    ['throttle', '0.5', 'pedalUnit', 'fraction', Message.throttleCmd, 50],
  ] as const)('of %s that never pass %s ask for %s', async (heading, value, option, unit, at, expected) => {
    const path = csv(`time,${heading}`, `0,${value}`);
    await expect(readCommands(path, {})).rejects.toThrow(`controller.log.${option}`);
    expect(column((await readCommands(path, { [option]: unit })).messages, at)).toEqual([expected]);
  });

  test.each([
    [
      'PlotJuggler',
      '__time,/vehicle/steering/cmd/cmd,/vehicle/steering/cmd/cmd_type,/vehicle/steering/cmd/enable,/imu/x',
      '0,0.125,3,0,',
      '0.5,,,,1',
    ],
    ['a topic column', 'time,topic,cmd,cmd_type,enable', '0,/vehicle/steering/cmd,0.125,3,false', '0.5,/imu,,,'],
  ])("have ds_dbw's own fields, as from %s", async (_name, ...lines) => {
    const { messages } = await readCommands(csv(...lines), {});
    expect([...messages.subarray(Message.steeringCmd, Message.steeringRate)]).toEqual([0.125, 3, 0]);
    expect((await inspectLog(csv(...lines))).streams.map(({ name }) => name)).toEqual([
      '/vehicle/steering/cmd',
      '/imu',
    ]);
  });

  test('prefer a column that says it is the command', async () => {
    const { messages } = await readCommands(csv('time,speed,speed_cmd', '0,1,2'), {});
    expect([messages[Message.ulcCmd], messages[Message.ulcFlags] & Flag.enable]).toEqual([2, Flag.enable]);
  });

  test('in a column that is nearly one are warned of', async () => {
    const { warnings } = await readCommands(csv('time,speed,steering_grad', '0,1,2'), {});
    expect(warnings[0].message).toMatch(/"steering_grad" is not read as a command/);
  });

  test.each([
    [['time,speed', '0,1', '0.02,fast'], /line 3: "fast" in the column "speed"/],
    [['time,speed', '0.5,1', '0,52,1,5'], /line 3: .*semicolons/],
    [['time,speed', '0,1', '0.5,1', '1,"1', '1.5,1'], /line 4: A quotation mark/],
    [['time,speed', '0 s,1', '1 s,1'], /"0 s" in the column "time" is not a time/],
    [['time (min),speed', '0,1', '0.01,1'], /minutes or hours/],
    [['time,speed', 's,in/s', '0,1'], /"speed \[in\/s\]" is not read as a command/],
    [['time,x', '0,1'], /no steering, brake, throttle or speed commands/],
  ])('in %j are refused with the place and the remedy', async (lines, message) => {
    await expect(readCommands(csv(...lines), {})).rejects.toThrow(message);
  });
});

const ENCODINGS: Record<string, (text: string) => Buffer> = {
  utf8: (text) => Buffer.from(text),
  bom: (text) => Buffer.from(`\ufeff${text}`),
  utf16: (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  bareUtf16be: (text) => Buffer.from(text, 'utf16le').swap16(),
  windows: (text) => Buffer.from(text, 'latin1'),
};

test('a file as people save it gives the commands of the clean one', async () => {
  const folder = temporaryFolder();
  const rows = fc.array(fc.tuple(fc.integer({ min: 1, max: 30 }), fc.integer({ min: -50_000, max: 50_000 })), {
    minLength: 2,
  });
  const style = fc.record({
    encoding: fc.constantFrom(...Object.keys(ENCODINGS)),
    newline: fc.constantFrom('\n', '\r\n', '\r', '\n\n'),
    delimiter: fc.constantFrom(',', ';', '\t', '|'),
    title: fc.constantFrom([], ['Field test 7'], ['sep=;'], ['Time:,12:30', 'Driver,Zoë', ''], ['# time in seconds']),
    headings: fc.constantFrom(
      ['time_s', 'steering_deg'],
      ['TIME (S)', 'STEERING ANGLE [°]'],
      [' Time ', 'steeringDeg'],
    ),
    decimalComma: fc.boolean(),
    quoted: fc.boolean(),
    padded: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(
      rows,
      style,
      async (values, { encoding, newline, delimiter, title, headings, decimalComma, quoted, padded }) => {
        let timeS = 0;
        const cells = values.map(([gap, angle]) => [(timeS += gap / 100).toFixed(2), (angle / 100).toFixed(2)]);
        const line = (row: readonly string[]): string =>
          row.map((cell) => (quoted || cell.includes(delimiter) ? `"${cell}"` : cell)).join(delimiter) +
          (padded ? delimiter : '');
        const data = cells.map((row) => row.map((cell) => (decimalComma ? cell.replace('.', ',') : cell)));
        const text = [...title.map((row) => row.split(',')), headings, ...data, ['', '']].map(line).join(newline);
        const { messages, warnings } = await readCommands(saved('log.csv', ENCODINGS[encoding](text), folder), {});
        expect(warnings).toEqual([]);
        expect(column(messages, Message.steeringCmd)).toEqual(cells.map(([, angle]) => Math.fround(Number(angle))));
        expect(column(messages, Message.madeS).map((s) => s.toFixed(2))).toEqual(
          cells.map(([s]) => (Number(s) - Number(cells[0][0])).toFixed(2)),
        );
      },
    ),
    { seed: 3, numRuns: 200 },
  );
});

test('a time is read to the nearest nanosecond, however many digits it has', () => {
  const times = fc.tuple(fc.bigInt(0n, 2n ** 50n), fc.integer({ min: 0, max: 999 }));
  const check = ([ns, ps]): boolean => {
    const text = `${ns / 10n ** 9n}.${String(ns % 10n ** 9n).padStart(9, '0')}${String(ps).padStart(3, '0')}`;
    const nearest = ns + BigInt(ps >= 500);
    return numberToNs(text, 's') === nearest && numberToNs(`-${text}`, 's') === -nearest;
  };
  fc.assert(fc.property(times, check), { seed: 3, numRuns: 5000 });
});
