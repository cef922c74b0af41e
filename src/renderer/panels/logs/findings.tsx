import type { ReactElement } from 'react';
import { describeDisengagement } from '../../../protocol/log-wording.ts';
import type { LogInspection, TableReport } from '../../../protocol/logs.ts';
import { Banner, plural } from '../../ui/index.ts';

/** What holds for the whole log: where drive-by-wire dropped out, the warnings, and how its columns were read. */
export function Findings({
  inspection: { disengagements, warnings, table },
}: {
  inspection: LogInspection;
}): ReactElement {
  return (
    <div className="log-findings scroll" role="group" aria-label="Findings" tabIndex={0}>
      {disengagements.length > 0 && (
        <Banner tone="accent">
          {disengagements.map((each, index) => (
            <p key={index}>{describeDisengagement(each)}</p>
          ))}
        </Banner>
      )}
      {warnings.map(({ line, message }, index) => (
        <Banner key={index} tone="warning">
          {line === undefined ? message : `Line ${line}: ${message}`}
        </Banner>
      ))}
      {table && <Columns table={table} />}
    </div>
  );
}

/** A few are shown at once, for a wrong guess should catch the eye. */
const SHOWN_AT_ONCE = 4;

function Columns({ table: { tool, columns } }: { table: TableReport }): ReactElement {
  return (
    <details className="log-columns" open={columns.length <= SHOWN_AT_ONCE}>
      <summary className="muted">
        {plural(columns.length, 'column')} used{tool !== null && `, as from ${tool}`}
      </summary>
      <dl className="selectable">
        {columns.map(({ heading, use }) => (
          <div key={heading}>
            <dt className="mono">{heading}</dt>
            <dd className="muted">{use}</dd>
          </div>
        ))}
      </dl>
    </details>
  );
}
