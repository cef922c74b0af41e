/** What to do about a timeout. Only what a trial has shown to work is offered. */
import type { Explanation } from '../../kernel/events.ts';
import { PARAMETERS } from '../../vehicle/parameters.ts';
import { isRelayed, type Evidence } from './evidence.ts';
import { without } from './faults.ts';
import type { Finding } from './finding.ts';

const TIMEOUT_KEY = 'dbw.command_timeout_s';
const LONGEST_TIMEOUT_S = PARAMETERS.find(({ key }) => key === TIMEOUT_KEY)!.max;

const UNTRIED = 'Trials are made once the silence is over.';
const UNEXPLAINED = 'No trial could explain this timeout.';
const GUESS = "Its cause is a guess from the commands' records, and no cure is offered.";

export function describeCure(evidence: Evidence, finding: Finding | null | undefined): Explanation['cure'] {
  if (!finding) return { text: `${finding === null ? UNEXPLAINED : UNTRIED} ${GUESS}`, settings: {} };
  const { cure, real, cureStep } = finding;
  // A longer timeout also leaves the vehicle longer without control, so it is only for what cannot be designed away.
  const timeoutS = real !== false && cure.every(({ mishap }) => mishap) ? timeoutToRideOut(evidence, finding) : null;
  const sentences = [
    ...(cure.length > 1 ? ['It takes these together.'] : []),
    ...cure.map(({ advice }) => advice),
    ...(cure.length === 0 ? ['Taking its faults away only moves the timeout elsewhere.'] : []),
    ...(real === true && !isRelayed(evidence) ? ['The silence is real, and would trip the vehicle too.'] : []),
    ...(real === false ? ['The real vehicle would not trip.'] : []),
    ...(timeoutS === null ? [] : [`As a last resort, a ${TIMEOUT_KEY} of ${timeoutS} would ride it out.`]),
  ];
  const isSettable = cure.length > 0 && cure.every(({ settable }) => settable);
  const lastResort = timeoutS === null ? {} : { [`polaris.${TIMEOUT_KEY}`]: timeoutS };
  const settings = isSettable ? without(cure).settings : lastResort;
  return { text: sentences.join(' '), settings, ...(isSettable && { step: cureStep }) };
}

function timeoutToRideOut({ scenario }: Evidence, { silentSteps }: Finding): number | null {
  const timeoutS = Math.ceil((100 * ((silentSteps ?? Infinity) + 1)) / scenario.host.stepHz) / 100;
  return timeoutS <= LONGEST_TIMEOUT_S ? timeoutS : null;
}
