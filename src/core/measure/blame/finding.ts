/** Decides by experiment which stages a timeout needed, whether the real vehicle would trip, and what cures it. */
import type { Cause, Outcome } from '../../kernel/events.ts';
import { deliveryOf, sourceOf } from '../../scenario/traits.ts';
import { listed } from '../../wording.ts';
import { isLongOnTheWall, likelyCauses, type Evidence } from './evidence.ts';
import type { Experiment } from './experiment.ts';
import { faultsOf, idealHost, without, type Fault } from './faults.ts';
import { NO_CHANGE, type History } from './trial.ts';

/** A branch begins this many steps before the silence, so that the frame which holds the fault is not yet read. */
const LEAD_STEPS = 12;

export interface Finding {
  /** The stages that it needed, the chief first, each with the faults of its own that did the harm. */
  readonly needed: readonly { readonly stage: Cause; readonly faults: readonly Fault[] }[];
  /** Taking any one of them away ends it. Otherwise several must go together. */
  readonly eachSuffices: boolean;
  /** Null where it is too close to call. */
  readonly real: boolean | null;
  /** Taken away together, these were seen to end it. */
  readonly cure: readonly Fault[];
  /** The step from which the cure was tried. */
  readonly cureStep: number;
  /** The most steps that a subsystem went without a command, or null if the end was not seen. */
  readonly silentSteps: number | null;
  readonly trials: readonly Outcome[];
}

/** Not a fault, but it is tried as one: a modelled controller loses nothing by being waited for. */
const LOCKSTEP: Fault = {
  ...{ stage: 'time-scale', name: '', near: true, settable: true, mishap: false },
  advice: 'Set delivery to "lockstep", in which the simulation waits for the controller.',
  settings: { delivery: 'lockstep' },
};

/** Null if it times out even with every fault gone. `branches` is whether to try the cure from just before, too. */
export function find(experiment: Experiment, evidence: Evidence, history: History, branches: boolean): Finding | null {
  const faults = faultsOf(evidence, history);
  const ofStages = (stages: readonly Cause[]): Fault[] => faults.filter(({ stage }) => stages.includes(stage));
  const ends = (stages: readonly Cause[]): boolean => !experiment.trips(without(ofStages(stages)));
  const present = likelyCauses(evidence).filter((stage) => ofStages([stage]).length > 0);
  const suspects = present.filter((stage) => ofStages([stage]).some(({ near }) => near));
  const sets = smallestSets(suspects, ends) ?? smallestSets(present, ends);
  if (sets === null) return null;

  const culprits = sets.map((set) => narrow(ofStages(set), (some) => !experiment.trips(without(some))));
  // A high time scale adds to no gap on the wall clock. Where it was needed, it made a timeout of a harmless one.
  const stages = present.filter((stage) => sets.flat().includes(stage));
  if (evidence.scenario.host.timeScale > 1)
    stages.sort((a, b) => Number(b === 'time-scale') - Number(a === 'time-scale'));
  const needed = stages.map((stage) => ({
    stage,
    faults: faults.filter((fault) => fault.stage === stage && culprits.flat().includes(fault)),
  }));

  const real = wouldTrip(experiment, evidence);
  const waits = stages[0] === 'time-scale' && real === false && sourceOf(evidence.scenario).cyclic;
  const chiefFirst = culprits.toSorted((a, b) => stages.indexOf(a[0].stage) - stages.indexOf(b[0].stage));
  const candidates = [...(waits ? [[LOCKSTEP]] : []), ...chiefFirst, ...sets.map(ofStages), faults];
  const cure = candidates.find((candidate) => experiment.cures(without(candidate))) ?? [];
  const fromStep = Math.max(experiment.firstStep, experiment.lapse.last.step - LEAD_STEPS);
  const curesLate = branches && cure.length > 0 && !experiment.trips({ ...without(cure), fromStep });

  const lengths = experiment.remains(NO_CHANGE).map(({ last, next }) => (next?.step ?? Infinity) - last.step);
  const tried = [...suspects.map((stage) => [stage]), ...sets.filter((set) => set.length > 1)];
  return {
    ...{ needed, eachSuffices: sets[0].length === 1, real, cure },
    cureStep: curesLate ? fromStep : experiment.firstStep,
    silentSteps: experiment.lapse.next && Math.max(...lengths) < Infinity ? Math.max(...lengths) : null,
    trials: tried.map((set) => ({
      text: `Without ${listed(ofStages(set).map(({ name }) => name))}`,
      timesOut: !ends(set),
    })),
  };
}

/** Every set that passes, of the least size at which any does. */
function smallestSets<Item>(items: readonly Item[], passes: (set: readonly Item[]) => boolean): Item[][] | null {
  const subsets = items.reduce<Item[][]>((sets, item) => [...sets, ...sets.map((set) => [...set, item])], [[]]);
  for (let size = 1; size <= items.length; size++) {
    const passing = subsets.filter((set) => set.length === size && passes(set));
    if (passing.length > 0) return passing;
  }
  return null;
}

/** Leaves out each fault that the rest can do without: first those from elsewhere, then the poorer cures. */
function narrow(faults: readonly Fault[], suffice: (some: readonly Fault[]) => boolean): readonly Fault[] {
  const order = faults.toReversed().sort((a, b) => Number(a.near) - Number(b.near));
  return order.reduce((kept, fault) => {
    const rest = kept.filter((other) => other !== fault);
    return rest.length > 0 && suffice(rest) ? rest : kept;
  }, faults);
}

/** The firmware's comparison is not published, so a gap within a step of the timeout is called neither way. */
function wouldTrip(experiment: Experiment, evidence: Evidence): boolean | null {
  const { scenario, timeoutSteps } = evidence;
  if (deliveryOf(scenario).lockstep && !sourceOf(scenario).cyclic) return null;
  const lapses = experiment.remains(idealHost(evidence));
  const isLong = lapses.some(({ last, next, trippedS }) => {
    const gapS = (next?.arrivedS ?? Math.max(trippedS, experiment.untilS)) - last.arrivedS;
    return gapS * scenario.host.stepHz > timeoutSteps - 1e-6;
  });
  if (isLong) return true;
  return lapses.length === 0 && experiment.lapse.next !== null && !isLongOnTheWall(evidence) ? false : null;
}
