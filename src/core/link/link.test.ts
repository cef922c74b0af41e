import { describe, expect, it } from 'vitest';
import { parseScenario } from '../scenario/parse.ts';
import { timingOf } from '../run/run.fixture.ts';
import { Link, Packet } from './link.ts';
import { MAX_IN_FLIGHT, Pipe } from './pipe.ts';
import { MAX_TRACE_TIMES, parseTrace } from './trace.ts';

/** The delay of each packet in ms, or NaN. */
function delaysMs(settings, { count = 20_000, periodMs = 20, trace = null, bytes = 100, field = 'arrivedS' } = {}) {
  const link = new Link('test');
  link.configure(parseScenario(JSON.stringify({ link: settings })).link, 7, trace && Float64Array.from(trace));
  return Array.from({ length: count }, (_, i) => {
    const packet = Object.assign(new Packet(), { sentS: (i * periodMs) / 1000, bytes });
    link.carry(packet);
    return Math.round(1e6 * (packet[field] - packet.sentS)) / 1000;
  });
}

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const lostShare = (delays) => mean(delays.map(Number.isNaN));

it.each([
  ['uniform', 5],
  ['normal', 10 * Math.sqrt(2 / Math.PI)],
  ['exponential', 10],
  ['pareto', 10],
])('adds %s jitter with a mean of %d ms to the delay', (jitterShape, meanMs) => {
  const delays = delaysMs({ delayMs: 30, jitterMs: 10, jitterShape });
  expect(Math.abs((mean(delays) - 30) / meanMs - 1)).toBeLessThan(0.04);
  expect(Math.min(...delays)).toBeGreaterThanOrEqual(30);
});

it('loses, copies and holds back the stated shares', () => {
  expect(lostShare(delaysMs({ loss: 0.1 }))).toBeCloseTo(0.1, 2);
  expect(lostShare(delaysMs({ duplicate: 0.2 }, { field: 'copyArrivedS' }))).toBeCloseTo(0.8, 1);
  expect(mean(delaysMs({ reorder: 0.1, reorderMs: 50 }))).toBeCloseTo(5, 0);
});

it('loses in bursts of mean length 1 / leave, for enter / (enter + leave) of the time', () => {
  const lost = delaysMs({ burst: { enter: 0.05, leave: 0.2 } }).map(Number.isNaN);
  const bursts = lost.filter((each, i) => each && !lost[i - 1]).length;
  expect(Math.abs(mean(lost) - 0.2)).toBeLessThan(0.015);
  expect(Math.abs((mean(lost) * lost.length) / bursts - 5)).toBeLessThan(0.4);
});

it('keeps each fault where it was when another changes', () => {
  const few = { count: 500 };
  const [jitter, loss] = [delaysMs({ jitterMs: 10 }, few), delaysMs({ loss: 0.3 }, few)];
  expect(delaysMs({ jitterMs: 10, loss: 0.3, duplicate: 0.5 }, few)).toEqual(jitter.map((ms, i) => ms + loss[i]));
});

it('drops what is sent from the start of an outage until its end', () => {
  expect(delaysMs({ outages: [{ atS: 0.02, ms: 40 }] }, { count: 4 })).toEqual([0, NaN, NaN, 0]);
});

it('in order, loses nothing and stalls what follows', () => {
  const link = { inOrder: true, retransmitMs: 70, outages: [{ atS: 0.02, ms: 1 }] };
  expect(delaysMs(link, { count: 6 })).toEqual([0, 70, 50, 30, 10, 0]);
  expect(lostShare(delaysMs({ inOrder: true, loss: 0.3 }))).toBe(0);
});

it('loses and counts a packet beyond the most that can be in flight', () => {
  const pipe = new Pipe(() => 0);
  const packet = Object.assign(new Packet(), { arrivedS: 1 });
  const inserted = Array.from({ length: MAX_IN_FLIGHT + 2 }, () => pipe.insert(packet, 0));
  expect([inserted.indexOf(false), pipe.state.overflows]).toEqual([MAX_IN_FLIGHT, 2]);
});

describe('a trace', () => {
  it('holds a packet until the next slot, and repeats', () => {
    expect(delaysMs({}, { count: 7, trace: [10, 20, 100] })).toEqual([10, 0, 60, 40, 20, 0, 0]);
  });

  it('passes 1500 bytes in a slot', () => {
    expect(delaysMs({}, { count: 4, periodMs: 0, bytes: 700, trace: [10, 30] })).toEqual([10, 10, 30, 30]);
  });

  it('has each gap over 110 ms blamed on the link', () => {
    const gaps = [111, 400, 60];
    const trace = Float64Array.from({ length: 4000 }, (_, ms) => ms).filter(
      (ms) => !gaps.some((gap, i) => ms > 1003 * (i + 1) && ms < 1003 * (i + 1) + gap),
    );
    const { timeouts } = timingOf({ durationS: 3.9, link: { trace: 'lte.up' } }, { files: { trace } });
    expect(timeouts.map(({ cause }) => cause)).toEqual(['link', 'link']);
  });

  it('is read whatever its line ends', () => {
    expect([...parseTrace('# LTE\r\n0\r\n 5 \r\n\r\n5\r9', 'a.up')]).toEqual([0, 5, 5, 9]);
  });

  it('counts times against its limit, and blank lines against nothing', () => {
    expect([...parseTrace(`${'\n'.repeat(MAX_TRACE_TIMES + 1)}7`, 'a.up')]).toEqual([7]);
    expect(() => parseTrace('7\n'.repeat(MAX_TRACE_TIMES + 1), 'a.up')).toThrow(/line 10000001: .*limit of 10 million/);
  });

  it.each([
    ['1\n2\nx\n', /a.up, line 3: "x" is not a time/],
    ['1\n-2', /line 2/],
    ['5\n\n4', /line 3: 4 comes after 5/],
    ['', /no length/],
    ['0', /no length/],
  ])('%j is refused', (text, message) => {
    expect(() => parseTrace(text, 'a.up')).toThrow(message);
  });
});
