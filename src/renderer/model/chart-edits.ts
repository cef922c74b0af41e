/** Changes to a chart or to a list of them. Each gives a new value. */
import { MAX_TRACES, type Axis, type Chart, type Signal, type Trace } from '../../core/analysis/chart-layout.ts';
import { isDerivedKey } from '../../core/analysis/derived.ts';
import { InputError } from '../../core/errors.ts';
import type { Channel } from '../../core/kernel/channel.ts';

export type Channels = ReadonlyMap<string, Channel>;

export function labelOf({ key, label }: Signal): string {
  return label || (isDerivedKey(key) ? key.slice(1) : key);
}

export function unitOf({ key, unit }: Signal, channels: Channels): string {
  return unit ?? channels.get(key)?.unit ?? '';
}

export function chartOf(signal: string | Signal): Chart {
  const traces = [typeof signal === 'string' ? { key: signal } : signal];
  return { title: titleOf(traces), traces };
}

/** Each once, with what XY plots are drawn against. */
export function signalsOf(charts: readonly Chart[]): Signal[] {
  const signals = charts.flatMap(({ traces, x }) => (x ? [...traces, x] : traces));
  return signals.filter(({ key }, place) => signals.findIndex((other) => other.key === key) === place);
}

export function keysOf(charts: readonly Chart[]): string[] {
  return signalsOf(charts).map(({ key }) => key);
}

function titleOf(traces: readonly Trace[]): string {
  return traces.map(labelOf).join(', ').slice(0, 200);
}

/** Whether its title says more than its signals' names do. */
export function hasOwnTitle({ title, traces }: Chart): boolean {
  return ![title, title.replace(/ \(\d+\)$/, '')].includes(titleOf(traces));
}

/** A title that only lists the signals follows them, and an axis that is left with none forgets its range. */
export function withTraces(chart: Chart, traces: readonly Trace[]): Chart {
  const allRight = traces.every(({ axis }) => axis === 'right');
  return {
    ...chart,
    title: hasOwnTitle(chart) || chart.inMs || chart.counts ? chart.title : titleOf(traces),
    traces: traces.map((trace) => (allRight ? { ...trace, axis: undefined } : trace)),
    left: allRight ? chart.right : chart.left,
    right: !allRight && traces.some(({ axis }) => axis === 'right') ? chart.right : undefined,
  };
}

/** Unless it is told otherwise, a signal whose unit is not that of the left axis goes on the right one. */
export function withSignal(chart: Chart, { key, label, unit }: Signal, channels: Channels, axis?: Axis): Chart {
  const others = chart.traces.filter((other) => other.key !== key);
  if (others.length >= MAX_TRACES) throw new InputError(`A chart holds ${MAX_TRACES} signals. Put this on another.`);
  const onLeft = others.find((other) => other.axis !== 'right');
  const fits = !onLeft || unitOf(onLeft, channels) === unitOf({ key, unit }, channels);
  const side = (axis ?? (fits ? 'left' : 'right')) === 'right' ? 'right' : undefined;
  const present = chart.traces.find((other) => other.key === key);
  const moved = chart.traces.map((other) => (other === present ? { ...other, axis: side } : other)) satisfies Trace[];
  return withTraces(chart, present ? moved : [...others, { key, label, unit, axis: side }]);
}

/** With a number after its title if another chart has that. */
export function titledApart(chart: Chart, others: readonly Chart[]): Chart {
  let title = chart.title;
  for (let copy = 2; others.some((other) => other.title === title); copy++) title = `${chart.title} (${copy})`;
  return title === chart.title ? chart : { ...chart, title };
}
