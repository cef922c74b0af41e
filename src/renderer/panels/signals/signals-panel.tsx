import { ChartLine, ChevronDown, ChevronRight, SquareFunction } from 'lucide-react';
import type { ReactElement } from 'react';
import { isDerivedKey } from '../../../core/analysis/derived.ts';
import { draggable } from '../../charts/drag.ts';
import { useChannels } from '../../hooks/runs.ts';
import { useSlice, workbench } from '../../hooks/workbench.ts';
import { keysOf, labelOf, signalsOf } from '../../model/chart-edits.ts';
import { attempt, EmptyState, SearchInput, useKept } from '../../ui/index.ts';
import { VirtualList } from '../../ui/virtual-list.tsx';
import { CommandButton } from '../../widgets/command-button.tsx';
import { RunGate } from '../../widgets/run-gate.tsx';
import { linesOf, type Leaf } from './tree.ts';
import './signals.css';

const INDENT_PX = 14;
const FIRST_FILTER = { search: '', opened: ['derived', 'user'] };

export function SignalsPanel(): ReactElement {
  return <RunGate promise="Its signals are listed here, to drag onto the charts.">{() => <SignalTree />}</RunGate>;
}

/** Every signal of the shown runs, and the layout's derived ones. It grows when a run gains a signal. */
function SignalTree(): ReactElement {
  const charts = useSlice('charts', (state) => state.charts);
  const [{ search, opened }, change] = useKept(FIRST_FILTER);
  const derived = signalsOf(charts)
    .filter(({ key }) => isDerivedKey(key))
    .map(({ key, label, unit }): Leaf => {
      const signal = { key, label, unit };
      return { path: ['derived', labelOf(signal)], signal, unit: unit ?? '', meaning: key.slice(1) };
    });
  const saved = [...useChannels().values()].map(({ key, unit, meaning }) => ({
    path: key.split('.'),
    signal: { key },
    unit,
    meaning,
  }));
  const { own = [], others = [] } = Object.groupBy(saved, ({ path }) => (path[0] === 'user' ? 'own' : 'others'));
  const lines = linesOf([...derived, ...own, ...others], search, opened);
  const charted = new Set(keysOf(charts));

  const row = (index: number): ReactElement => {
    const line = lines[index];
    const style = { paddingLeft: 6 + line.depth * INDENT_PX };
    if ('group' in line) {
      const { group, open, name, count } = line;
      const toggle = (): void =>
        change({ opened: open ? opened.filter((other) => other !== group) : [...opened, group] });
      return (
        <button type="button" className="list-row signal" style={style} aria-expanded={open} onClick={toggle}>
          {open ? <ChevronDown /> : <ChevronRight />}
          <b className="grow truncate">{name}</b>
          <span className="muted">{count}</span>
        </button>
      );
    }
    const { signal, unit, meaning } = line.leaf;
    const add = (ontoLast: boolean): void =>
      workbench.charts.addSignal(ontoLast ? workbench.charts.visible.at(-1) : undefined, signal);
    return (
      <button
        type="button"
        className="list-row signal"
        style={style}
        title={`${signal.key}\n${meaning}`}
        data-testid={`signal ${signal.key}`}
        onClick={({ shiftKey }) => void attempt(() => add(shiftKey))}
        {...draggable({ signal })}
      >
        <ChartLine className={charted.has(signal.key) ? 'charted' : 'uncharted'} />
        <span className="signal-name truncate">{line.name}</span>
        <span className="grow truncate muted">{meaning}</span>
        <span className="muted">{unit}</span>
      </button>
    );
  };
  return (
    <div className="pane">
      <div className="toolbar signals-bar">
        <SearchInput label="Search the signals" value={search} onChange={(text) => change({ search: text })} />
        <CommandButton command="view.deriveSignal" icon={SquareFunction} />
      </div>
      {lines.length > 0 ? (
        <VirtualList label="Signals" count={lines.length} row={row} />
      ) : (
        <EmptyState title="Nothing matches">The search covers the signals' keys and meanings.</EmptyState>
      )}
      <div className="footnote row muted">
        <span className="truncate">Drag onto a chart, or click for a new one.</span>
      </div>
    </div>
  );
}
