/** A worker of a hunt's pool. It is given the scenario once, and then only settings. */
import { Tinypool } from 'tinypool';
import { outcomeOf, type Outcome } from '../../../core/analysis/hunt/outcome.ts';
import type { Base } from '../sweep/sweep.ts';
import { Trials } from './trials.ts';

const base = Tinypool.workerData as Base;
const trials = new Trials(base);

export function survey(): ReturnType<Trials['survey']> {
  return trials.survey();
}

export function run(settings: Record<string, number>): Outcome {
  return outcomeOf(trials.run(settings), base.setup.scenario.expect);
}
