import { useState, type ReactElement } from 'react';
import type { Scope } from '../charts/data.ts';
import { useLoad } from '../hooks/use-query.ts';
import { useWorkbench } from '../hooks/workbench.ts';
import { Banner, Checkbox, Dialog, Field, Input, Loading, Select, Swatch, useKept } from '../ui/index.ts';
import { ChartFigure } from './chart-figure.tsx';
import { PAGE_SIZE, PNG_DPI, readFigure, saveFigure } from './save-charts.tsx';
import './figure.css';

const FORMATS = [
  { value: 'svg', label: 'SVG' },
  { value: 'png', label: `PNG, ${PNG_DPI} dpi` },
] as const;
const WIDTH_MM = { min: 60, max: 300 };
const HEIGHT_MM = { min: 15, max: 150 };

const FIRST_CHOICES = {
  width: String(PAGE_SIZE.widthMm),
  height: String(PAGE_SIZE.plotHeightMm),
  format: 'svg' as (typeof FORMATS)[number]['value'],
  leftOut: [] as readonly string[],
  /** By the id of the run. */
  labels: {} as Readonly<Partial<Record<string, string>>>,
};

function faultOf(text: string, { min, max }: typeof WIDTH_MM): string | null {
  return Number(text) >= min && Number(text) <= max ? null : `Give ${min} to ${max}.`;
}

/** Sets the visible range of some charts as a figure, and shows it as it will be saved. */
export function FigureDialog({ scope, onClose }: { scope: Scope; onClose: () => void }): ReactElement {
  const all = useWorkbench(({ charts }) => charts.visible);
  const [{ width, height, format, leftOut, labels }, change] = useKept(FIRST_CHOICES);
  const [withBookmarks, setWithBookmarks] = useState(true);
  const charts = all.filter(({ title }) => !leftOut.includes(title));
  const size = { widthMm: Number(width), plotHeightMm: Number(height) };
  const [widthFault, heightFault] = [faultOf(width, WIDTH_MM), faultOf(height, HEIGHT_MM)];
  const question = (widthFault ?? heightFault) ? null : [scope, charts, size];
  const { data, error, loading } = useLoad(question, () => readFigure(scope, charts, size));
  const figure = data && {
    ...data,
    runs: data.runs.map((run) => ({
      ...run,
      label: labels[run.id] ? `${labels[run.id]}${data.runs.length > 1 ? ` #${run.number}` : ''}` : run.label,
    })),
    bookmarks: withBookmarks ? data.bookmarks : [],
  };
  const run = (): Promise<void> => saveFigure(figure!, `${scope.runs[0].label}.${format}`);
  return (
    <Dialog
      title="Save a figure"
      width={1000}
      onClose={onClose}
      action={{ label: 'Save…', run, disabled: loading || !figure }}
    >
      <div className="figure-dialog">
        <div className="stack">
          <div className="row figure-size">
            <Field label="Width, mm" error={widthFault} hint="A column is 88.">
              <Input value={width} onChange={(text) => change({ width: text })} />
            </Field>
            <Field label="Each plot, mm" error={heightFault} hint="Text is 8 pt.">
              <Input value={height} onChange={(text) => change({ height: text })} />
            </Field>
          </div>
          <Select label="Format" value={format} options={FORMATS} onChange={(value) => change({ format: value })} />
          <div role="group" aria-label="Charts in the figure">
            {all.map(({ title }) => (
              <Checkbox
                key={title}
                checked={!leftOut.includes(title)}
                onChange={(kept) =>
                  change({ leftOut: kept ? leftOut.filter((other) => other !== title) : [...leftOut, title] })
                }
              >
                <span className="truncate">{title}</span>
              </Checkbox>
            ))}
            {!!data?.bookmarks.length && (
              <Checkbox checked={withBookmarks} onChange={setWithBookmarks}>
                Bookmarks
              </Checkbox>
            )}
          </div>
          {scope.runs.map(({ id, label, name, color, dash }) => (
            <div key={id} className="row">
              <Swatch color={color} dash={dash} />
              <Input
                className="grow"
                aria-label={`Name of ${label} in the key`}
                placeholder={name}
                value={labels[id] ?? ''}
                onChange={(text) => change({ labels: { ...labels, [id]: text } })}
              />
            </div>
          ))}
        </div>
        <div className="paper figure-preview" role="img" aria-label="The figure">
          {error ? (
            <Banner tone="danger">{error.message}</Banner>
          ) : figure ? (
            <ChartFigure {...figure} />
          ) : (
            question && <Loading />
          )}
        </div>
      </div>
    </Dialog>
  );
}
