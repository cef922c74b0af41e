/** Every command as one line down through four lanes: sent, arrived and read on the wall clock, then applied to a step. */
import { memo, useMemo, type MouseEvent, type ReactElement } from 'react';
import { ticksOf } from '../../../core/analysis/ticks.ts';
import { box } from '../../charts/geometry.ts';
import { workbench } from '../../hooks/workbench.ts';
import type { StepRange } from '../../model/range.ts';
import { formatCount, formatValue, type Size } from '../../ui/index.ts';
import { clockOf, type Clock } from './clock.ts';
import type { CommandRecord, FrameRecord } from './records.ts';

export const STEP_KEYS = [
  'timing.commandAgeS',
  'timing.timeoutS',
  'timing.timedOut',
  'timing.repeatedTicks',
  'timing.fresh',
] as const;

export interface TimelineData {
  readonly range: StepRange;
  readonly commands: readonly CommandRecord[];
  readonly frames: readonly FrameRecord[];
  /** Of STEP_KEYS, from the first step of the range. */
  readonly samples: readonly (Float32Array | null)[];
  readonly truncated: boolean;
}

const LEFT = 84;
const RIGHT = 14;
const FRAME_PX = 16;
const STEP_PX = 12;
const CHARACTER_PX = 5.6;

interface Layout {
  readonly clock: Clock;
  readonly wall: readonly [number, number];
  readonly width: number;
  /** The heights of the lanes. `frame` and `step` are the tops of their boxes. */
  readonly y: Readonly<Record<'sent' | 'arrived' | 'frame' | 'step' | 'ageTop' | 'ageFloor', number>>;
  x(wallS: number): number;
  /** Where a step begins, or with a fraction, a place within it. */
  stepX(step: number): number;
}

function layOut({ range, frames }: TimelineData, { width, height }: Size, stepHz: number): Layout {
  const clock = clockOf(frames, stepHz);
  const wall = [clock.wallS(range.from), clock.wallS(range.to)] as const;
  const x = (wallS: number): number => LEFT + ((wallS - wall[0]) / (wall[1] - wall[0] || 1)) * (width - LEFT - RIGHT);
  const [sent, ageFloor] = [28, height - 18];
  const share = (ageFloor - sent - FRAME_PX - STEP_PX - 6) / 10;
  const frame = sent + 3.6 * share;
  const step = frame + FRAME_PX + 3.6 * share;
  const y = { sent, arrived: sent + 1.6 * share, frame, step, ageTop: step + STEP_PX + 6, ageFloor };
  return { clock, wall, width, y, x, stepX: (at) => x(clock.wallS(at - 1)) };
}

interface TimelineProps {
  data: TimelineData;
  size: Size;
  stepHz: number;
  cursor: number;
  highlighted: CommandRecord | undefined;
  onPoint: (commandId: number | null) => void;
}

export function Timeline({ data, size, stepHz, cursor, highlighted, onPoint }: TimelineProps): ReactElement {
  const layout = useMemo(() => layOut(data, size, stepHz), [data, size, stepHz]);
  const { clock, wall, y, stepX } = layout;
  const plotWidth = Math.max(0, size.width - LEFT - RIGHT);
  const onClick = ({ clientX, currentTarget }: MouseEvent): void => {
    const share = (clientX - currentTarget.getBoundingClientRect().left - LEFT) / plotWidth;
    if (share >= 0) workbench.view.seek(clock.stepAt(wall[0] + share * (wall[1] - wall[0])));
  };
  return (
    <svg {...size} role="img" aria-label="Command timeline" onClick={onClick} onPointerLeave={() => onPoint(null)}>
      <clipPath id="timeline-plot">
        <rect x={LEFT} width={plotWidth} height={size.height} />
      </clipPath>
      <Axes layout={layout} range={data.range} />
      <g clipPath="url(#timeline-plot)">
        <Frames layout={layout} frames={data.frames} />
        <Steps layout={layout} data={data} />
        <Lines layout={layout} commands={data.commands} onPoint={onPoint} />
        {highlighted && <Line layout={layout} command={highlighted} className="highlighted" />}
        <rect
          className="timeline-cursor"
          x={stepX(cursor)}
          y={y.step - 1}
          width={Math.max(0, stepX(cursor + 1) - stepX(cursor))}
          height={Math.max(0, y.ageFloor - y.step + 2)}
        />
      </g>
    </svg>
  );
}

const Axes = memo(function Axes({
  layout: { wall, width, y, x, stepX },
  range,
}: {
  layout: Layout;
  range: StepRange;
}): ReactElement {
  const lanes = {
    Sent: y.sent,
    Arrived: y.arrived,
    Read: y.frame + FRAME_PX / 2,
    Applied: y.step + STEP_PX / 2,
    Age: (y.ageTop + y.ageFloor) / 2,
  };
  const steps = ticksOf([range.from + 1, range.to], width / 70, 1);
  return (
    <g>
      <text x={10} y={14} className="axis-name">
        Wall clock
      </text>
      <text x={10} y={y.ageFloor + 13} className="axis-name">
        Solver step
      </text>
      {Object.entries(lanes).map(([name, at]) => (
        <text key={name} x={10} y={at + 4} className="lane-name">
          {name}
        </text>
      ))}
      <path
        stroke="var(--border)"
        d={[y.sent, y.arrived, y.ageFloor].map((at) => `M${LEFT} ${Math.round(at) + 0.5}H${width - RIGHT}`).join('')}
      />
      {wall[1] > wall[0] &&
        ticksOf(wall, width / 80)
          .filter((seconds) => x(seconds) > LEFT + 8 && x(seconds) < width - 2 * RIGHT)
          .map((seconds) => (
            <text key={seconds} x={x(seconds)} y={14} textAnchor="middle">
              {seconds} s
            </text>
          ))}
      {steps.map((step) => (
        <text key={step} x={stepX(step + 0.5)} y={y.ageFloor + 13} textAnchor="middle">
          {formatCount(step)}
        </text>
      ))}
    </g>
  );
});

const Frames = memo(function Frames({
  layout: { width, y, x },
  frames,
}: {
  layout: Layout;
  frames: readonly FrameRecord[];
}): ReactElement[] {
  return frames.map(({ index, startS, endS, steps, discardedS }) => {
    const [left, right] = [Math.max(LEFT, x(startS)), Math.min(width - RIGHT, x(endS))];
    const length = formatValue(1000 * (endS - startS), 'ms', 3);
    const discarded = discardedS > 0 ? `, ${formatValue(1000 * discardedS, 'ms', 3)} discarded` : '';
    const labels = [
      `Frame ${formatCount(index + 1)}: ${length}, ${steps} steps${discarded}`,
      `${length}${discarded}`,
      length,
    ];
    return (
      <g key={index} className={discardedS > 0 ? 'frame clamped' : 'frame'}>
        <path d={`M${x(endS)} ${y.sent - 8}V${y.ageFloor}`} />
        <rect x={x(startS) + 1} y={y.frame} width={Math.max(0.5, x(endS) - x(startS) - 2)} height={FRAME_PX} rx={2}>
          <title>{labels[0]}</title>
        </rect>
        <text x={(left + right) / 2} y={y.frame + 11.5} textAnchor="middle">
          {labels.find((label) => label.length * CHARACTER_PX + 8 < right - left)}
        </text>
      </g>
    );
  });
});

/** A cell for each step, coloured by what it had to act on, and under it the command's age against the timeout. */
const Steps = memo(function Steps({
  layout: { width, y, stepX },
  data,
}: {
  layout: Layout;
  data: TimelineData;
}): ReactElement | null {
  const [age, timeout, timedOut, repeated, fresh] = data.samples;
  if (!age || !timeout) return null;
  const paths = { held: '', fresh: '', repeated: '', 'timed-out': '' };
  const full = 1.25 * timeout[0];
  const ageY = (seconds: number): number => y.ageFloor - (Math.min(seconds, full) / full) * (y.ageFloor - y.ageTop);
  age.forEach((seconds, row) => {
    const left = stepX(data.range.from + row);
    const cell = Math.max(0.5, stepX(data.range.from + row + 1) - left - 1);
    const state = timedOut?.[row] ? 'timed-out' : fresh?.[row] ? 'fresh' : repeated?.[row] ? 'repeated' : 'held';
    paths[state] += box(left + 0.5, y.step, cell, STEP_PX);
    if (seconds > 0)
      paths[state === 'timed-out' ? state : 'held'] += box(left + 0.5, ageY(seconds), cell, y.ageFloor - ageY(seconds));
  });
  return (
    <g>
      {Object.entries(paths).map(([state, path]) => (
        <path key={state} className={`step ${state}`} d={path} />
      ))}
      <path d={`M${LEFT} ${ageY(timeout[0])}H${width}`} stroke="var(--danger)" />
      <text x={LEFT + 4} y={ageY(timeout[0]) + 11} className="limit">
        timeout {formatValue(1000 * timeout[0], 'ms')}
      </text>
    </g>
  );
});

interface LinesProps {
  layout: Layout;
  commands: readonly CommandRecord[];
  onPoint: (commandId: number | null) => void;
}

const Lines = memo(function Lines({ layout, commands, onPoint }: LinesProps): ReactElement[] {
  return commands.map((command) => (
    <g key={command.id} onPointerEnter={() => onPoint(command.id)} onPointerLeave={() => onPoint(null)}>
      <Line layout={layout} command={command} />
    </g>
  ));
});

/** The line stops where its command did, with a cross if that was short of being applied. */
function Line({
  layout: { y, x, stepX },
  command,
  className = '',
}: {
  layout: Layout;
  command: CommandRecord;
  className?: string;
}): ReactElement {
  const { sentS, arrivedS, readS, step, fate } = command;
  const onward = [
    [x(arrivedS), y.arrived],
    [x(readS), y.frame],
    [x(readS), y.frame + FRAME_PX],
    [stepX(step + 0.5), fate === 'applied' ? y.step : y.step - 6],
  ];
  // A lost command has a step too: that at which it was given up.
  const stops = [[x(sentS), y.sent], ...(fate === 'lost' ? [[x(sentS), y.arrived - 3]] : onward)].filter(([at]) =>
    Number.isFinite(at),
  );
  const [endX, endY] = stops.at(-1) ?? [0, 0];
  const route = `M${stops.join('L')}`;
  const dots = stops.slice(0, fate === 'lost' ? 1 : 2).map((stop) => `M${stop}h0`);
  const dropped = fate !== 'applied' && fate !== 'in-flight';
  return (
    <g className={`command ${fate === 'lost' ? 'lost' : dropped ? 'dropped' : ''} ${className}`}>
      <path className="reach" d={route} />
      <path d={dropped ? `${route}M${endX - 3} ${endY - 3}l6 6m0 -6l-6 6` : route} />
      <path className="dots" d={dots.join('')} />
    </g>
  );
}
