/** What an inspection found, in the words that both the command line and the window use. */
import { plural } from '../core/wording.ts';
import type { Disengagement, StreamReport } from './logs.ts';

export function describeDisengagement({ timeS, reason, explanation }: Disengagement): string {
  const isNamed = reason === 'Unknown' || explanation.includes(reason);
  return `Disengaged at ${timeS.toFixed(2)} s. ${explanation}${isNamed ? '' : ` (${reason})`}`;
}

/** What goes with a stream's count of timeouts. */
export function timeoutNotes(stream: StreamReport): string[] {
  const { role, timeoutCount, heldUpCount, disabledCount, marginalCount, stoppedAtS } = stream;
  const untold = role === 'command' ? timeoutCount - heldUpCount : 0;
  return [
    stoppedAtS !== null && `It stops for good at ${stoppedAtS.toFixed(2)} s, and the log goes on.`,
    heldUpCount > 0 &&
      `In ${plural(heldUpCount, 'silence')} the stamps stayed regular: the commands were sent on time, and the link or the recorder held them up.`,
    untold > 0 &&
      `The log cannot tell whether the controller sent nothing or the link lost it${heldUpCount > 0 ? ` in the other ${untold}` : ''}.`,
    disabledCount > 0 && `Not counted: ${plural(disabledCount, 'silence')} while it was disabled.`,
    marginalCount > 0 && `${plural(marginalCount, 'gap')} within one step of the timeout may trip it.`,
  ].filter((note) => note !== false);
}
