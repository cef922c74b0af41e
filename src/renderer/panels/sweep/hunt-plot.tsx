import { useMemo, type ReactElement } from 'react';
import { CartesianGrid, ReferenceLine, Scatter, ScatterChart, Tooltip, XAxis, YAxis, ZAxis } from 'recharts';
import type { HuntTrial } from '../../../protocol/hunt.ts';
import { workbench } from '../../hooks/workbench.ts';
import { attempt, useSize } from '../../ui/index.ts';

/** Trials that went further past the bound are drawn here, so that the near misses keep their room. */
const TOP_PERCENT = 150;
const TICK = { fill: 'var(--text-muted)', fontSize: 10 };

interface Dot {
  readonly trial: HuntTrial;
  readonly x: number;
  readonly y: number;
}

const KINDS = [
  { name: 'passed', shape: 'circle', fill: 'var(--series-0)', has: ({ failure }: HuntTrial) => failure === null },
  { name: 'failed', shape: 'diamond', fill: 'var(--danger)', has: ({ failure }: HuntTrial) => failure !== null },
] as const;

/** Every trial, by how near it came. */
export function HuntPlot({ trials }: { trials: readonly HuntTrial[] }): ReactElement {
  const [ref, { width, height }] = useSize();
  const groups = useMemo(
    () =>
      KINDS.map(({ has }) =>
        trials
          .filter(has)
          .map((trial): Dot => ({ trial, x: trial.index + 1, y: Math.min(TOP_PERCENT, 100 * trial.approach) })),
      ),
    [trials],
  );
  const shrinking = trials.find((trial) => trial.shrinking);
  const note = (value: string, position: string): object => ({ value, position, ...TICK });
  return (
    <section className="hunt-plot">
      <p className="muted">How much of the way to a bound each trial went. Click one to open it.</p>
      <div ref={ref} role="img" aria-label="Trials by how near they came">
        {width > 0 && (
          <ScatterChart
            width={width}
            height={height}
            margin={{ top: 12, right: 14, bottom: 0, left: 0 }}
            accessibilityLayer={false}
          >
            <CartesianGrid stroke="var(--border)" vertical={false} />
            <XAxis type="number" dataKey="x" domain={[0, 'auto']} allowDecimals={false} tick={TICK} height={18} />
            <YAxis
              type="number"
              dataKey="y"
              domain={[0, TOP_PERCENT]}
              ticks={[0, 50, 100, TOP_PERCENT]}
              tickFormatter={(percent: number) => `${percent === TOP_PERCENT ? '≥' : ''}${percent}%`}
              tick={TICK}
              width={52}
            />
            <ZAxis range={[34, 34]} />
            <ReferenceLine
              y={100}
              stroke="var(--danger)"
              strokeDasharray="4 3"
              label={note('the bound', 'insideBottomRight')}
            />
            {shrinking && (
              <ReferenceLine
                x={shrinking.index + 0.5}
                stroke="var(--text-muted)"
                label={note('making it milder', 'insideBottomLeft')}
              />
            )}
            <Tooltip
              isAnimationActive={false}
              cursor={false}
              content={({ payload }) => <Readout dot={payload[0]?.payload} />}
            />
            {KINDS.map(({ name, shape, fill }, i) => (
              <Scatter
                key={name}
                name={name}
                data={groups[i]}
                shape={shape}
                fill={fill}
                cursor="pointer"
                isAnimationActive={false}
                onClick={(_, index) => void attempt(() => workbench.hunt.open(groups[i][index].trial.varied))}
              />
            ))}
          </ScatterChart>
        )}
      </div>
    </section>
  );
}

function Readout({ dot }: { dot?: Dot }): ReactElement | null {
  if (!dot) return null;
  const { varied, failure } = dot.trial;
  return (
    <div className="hunt-readout">
      <strong>{failure ?? 'It passed.'}</strong>
      {Object.entries(varied).map(([key, value]) => (
        <p key={key} className="mono">
          {key} = {value}
        </p>
      ))}
    </div>
  );
}
