import { Fragment, useState, type ReactElement } from 'react';
import { splitTags, statusOf, type RunInfo } from '../../../protocol/library.ts';
import { useRun } from '../../hooks/runs.ts';
import { workbench } from '../../hooks/workbench.ts';
import { runLabel } from '../../model/library.ts';
import { Checkbox, Dialog, Field, formatCount, Input, TextArea, formatDate } from '../../ui/index.ts';
import { formatBytes, formatLength } from './format.ts';

/** A run's labels, to edit, above the facts that never change. */
export function RunDetails({ run, onClose }: { run: RunInfo; onClose: () => void }): ReactElement {
  const [name, setName] = useState(run.name);
  const [tags, setTags] = useState(run.tags.join(', '));
  const [notes, setNotes] = useState(run.notes);
  const [pinned, setPinned] = useState(run.pinned);
  const parent = useRun(run.parent?.id ?? null);
  const save = (): Promise<void> =>
    workbench.runs.label(run, { name: name.trim(), tags: splitTags(tags), notes, pinned });

  const { summary } = run;
  const facts = {
    Id: run.id,
    Made: formatDate(run.createdAt),
    'Branched from': run.parent && `${parent ? runLabel(parent) : run.parent.id}, step ${formatCount(run.parent.step)}`,
    Length: `${formatCount(summary.steps)} steps, ${formatLength(summary.timeS)}, ${statusOf(run)}`,
    Fault: summary.error,
    Size: formatBytes(run.bytes),
    'State hash': summary.stateHash,
    Version: `model ${summary.modelVersion}, ${run.runtime}`,
  };
  return (
    <Dialog
      title={`Run #${run.number}`}
      onClose={onClose}
      action={{ label: 'Save', run: save, disabled: !name.trim() }}
    >
      <Field label="Name">
        <Input value={name} maxLength={200} onChange={setName} />
      </Field>
      <Field label="Tags">
        <Input value={tags} placeholder="field, radio" onChange={setTags} />
      </Field>
      <Field label="Notes">
        <TextArea value={notes} maxLength={100_000} onChange={setNotes} />
      </Field>
      <Checkbox checked={pinned} onChange={setPinned}>
        Pin as a baseline, which cannot be deleted
      </Checkbox>
      <dl className="run-facts">
        {Object.entries(facts).map(
          ([term, fact]) =>
            fact && (
              <Fragment key={term}>
                <dt className="muted">{term}</dt>
                <dd className="selectable">{fact}</dd>
              </Fragment>
            ),
        )}
      </dl>
    </Dialog>
  );
}
