import { InputError } from '../../core/errors.ts';
import { formatCount, formatTime } from '../ui/format.ts';

const STEP = /^\d[\d, ]*$/;
const TIME = /^(?:(?:(\d+):)?(\d+):)?(\d*\.?\d+) *(s|ms|min)?$/;
const SECONDS_IN = { s: 1, ms: 0.001, min: 60 };

/** The step that the user wrote: `1,204`, or a time such as `10.03`, `10 s`, `250 ms` or `40:00`. */
export function parsePlace(input: string, stepHz: number, head: number): number {
  const step = stepOf(input.trim(), stepHz);
  if (step === null) throw new InputError('Write a step, such as 1204, or a time, such as 10.5 s or 40:00.');
  if (step > head)
    throw new InputError(`This run has steps 0 to ${formatCount(head)}, up to ${formatTime(head, stepHz)}.`);
  return step;
}

function stepOf(text: string, stepHz: number): number | null {
  if (STEP.test(text)) return Number(text.replace(/\D/g, ''));
  const time = TIME.exec(text.replace(',', '.'));
  if (!time) return null;
  const [, hours = '0', minutes = '0', amount, unit = 's'] = time;
  const seconds =
    Number(hours) * 3600 + Number(minutes) * 60 + Number(amount) * SECONDS_IN[unit as keyof typeof SECONDS_IN];
  return Math.round(seconds * stepHz);
}
