import { useState, type ReactElement } from 'react';
import { closeDialog } from '../../hooks/commands.ts';
import { workbench } from '../../hooks/workbench.ts';
import { parsePlace } from '../../model/place.ts';
import { attempt, Dialog, Field, Input } from '../../ui/index.ts';

export function GoToDialog(): ReactElement {
  const [text, setText] = useState('');
  const go = (): void => workbench.view.jumpTo(parsePlace(text, workbench.view.stepHz, workbench.view.head));
  return (
    <Dialog title="Go to a step or time" onClose={closeDialog} action={{ label: 'Go', run: go }} width={360}>
      <Field label="Step or time" hint="Such as 1204, 10.5 s, 250 ms or 40:00.">
        <Input value={text} onChange={setText} />
      </Field>
    </Dialog>
  );
}

export function StepManyDialog(): ReactElement {
  const [text, setText] = useState('12');
  // A long advance goes on behind the closed dialog, where Pause can end it.
  const step = (): void => void attempt(() => workbench.transport.stepTicks(Number(text)));
  return (
    <Dialog title="Step N ticks" onClose={closeDialog} action={{ label: 'Step', run: step }} width={360}>
      <Field label="Ticks" hint="A negative number steps back.">
        <Input type="number" required min={-1e9} max={1e9} value={text} onChange={setText} />
      </Field>
    </Dialog>
  );
}
