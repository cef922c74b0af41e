import { Fate, FATES, type FateName } from '../kernel/fates.ts';
import type { RunEvent } from '../kernel/events.ts';
import { summariseProgram } from './program.ts';
import { modelVersionOf } from './setup.ts';
import type { Simulation } from './simulation.ts';
import type { Facts } from '../measure/figures.ts';
import type { Silence, Summary, TimingSummary } from '../measure/summary.ts';
import { disengagementOf } from '../measure/vehicle-watch.ts';
import { judged } from '../measure/verdict.ts';

/** A summary lists the first so many timeouts, and as many hidden silences. The count and the events have them all. */
export const MAX_LISTED_SILENCES = 1000;

/** A timeout that lasts to the end is taken to be for good once it is both of these. A shorter one may be any outage. */
const LOST_AFTER_S = 1;
const LOST_SHARE = 1 / 4;

export function summarise(sim: Simulation): Summary {
  const { scenario, ending, steps, stepHz, polaris, farm, error } = sim;
  const tracking = sim.assembly.tracking.state;
  const route = sim.assembly.tracking.summary();
  const { stops, peaks, meter } = sim.assembly;
  const { program, inputs } = sim.assembly;
  const drops = sim.events.filter(({ kind }) => kind === 'disengage').slice(0, MAX_LISTED_SILENCES);
  const pose = { xM: 0, yM: 0, yawRad: 0, speedMps: 0 };
  polaris.observe(pose);
  const { xM, yM, yawRad, speedMps } = pose;
  const { distanceM, maxSpeedMps } = polaris.state;
  const { fuelJ, slipJ, lateralJ, soilJ, groundJ, integratorJ, residualJ } = polaris.state.energy;

  const figures: Facts = {
    name: scenario.name,
    status: ending === null ? 'running' : ending === 'fault' ? 'faulted' : 'finished',
    ending,
    ...(ending === 'stopped' && sim.wasReset && { reset: true }),
    ...lossOfControl(sim),
    ...(!sim.assembly.watch.state.wasEnabled && { neverEnabled: true }),
    ...(drops.length > 0 && { disengagements: drops.map((drop) => disengagementOf(drop, stepHz)) }),
    ...(error !== null && { error }),
    steps,
    stepHz,
    timeS: steps / stepHz,
    delivery: scenario.delivery,
    controller: scenario.controller.kind,
    modelVersion: modelVersionOf(sim.setup),
    stateHash: sim.stateHash(),
    ...(!sim.waiting && { stateLayout: sim.stateLayout }),
    ...(program && { program: summariseProgram(program, sim.setup, inputs.inputs, steps) }),
    timing: summariseTiming(sim),
    vehicle: { distanceM, speedMps, maxSpeedMps, xM, yM, yawRad },
    path: { rmsErrorM: Math.sqrt(tracking.squaresM2 / Math.max(1, steps)), maxErrorM: tracking.maxErrorM },
    ...(route && { route }),
    farm: { crushedM2: farm?.state.crushedM2 ?? 0, maxRutM: farm?.state.maxRutM ?? 0 },
    energy: { fuelJ, slipJ, lateralJ, soilJ, groundJ, integratorJ, residualJ },
    unmeasured: [...(tracking.steps > 0 ? [] : ['path']), ...(farm ? [] : ['farm'])],
    peakSteps: peaks.byKey(),
    ...stops.figures(),
    ...meter.figures(sim.signals, steps, route, ending === 'fault'),
  };
  return judged(figures, { expect: scenario.expect });
}

/** How the vehicle came to end the run with nothing driving it, if it did. */
function lossOfControl(sim: Simulation): Pick<Summary, 'lostStep' | 'lostBy'> {
  const leftStep = sim.assembly.notes?.state.lostStep ?? -1;
  if (leftStep >= 0) return { lostStep: leftStep };
  const { tripped, enabled, subsystems } = sim.polaris.state.dbw;
  const drop = sim.events.findLast(({ kind }) => kind === 'disengage');
  if (tripped && drop) return { lostStep: drop.step, lostBy: 'disengagement' };
  const ages = subsystems.map(({ ageSteps }) => ageSteps).filter((age) => age > 0);
  const timedOutSteps = Math.min(...ages) - sim.timeoutSteps;
  const isLost =
    enabled && ages.length > 0 && timedOutSteps >= Math.max(LOST_AFTER_S * sim.stepHz, LOST_SHARE * sim.steps);
  return isLost ? { lostStep: sim.steps - timedOutSteps, lostBy: 'silence' } : {};
}

function summariseTiming({ assembly, events, stepHz, timeoutSteps }: Simulation): TimingSummary {
  const { totals, silences } = assembly.timing;
  const { commands } = assembly.transport;
  const { records, overflows } = commands.state;
  const fates = Object.fromEntries(FATES.map((name, fate) => [name, totals.fates[fate]])) as Record<FateName, number>;
  fates['in-flight'] += commands.unsettled().length;
  fates.lost += overflows;

  const listed = (kind: RunEvent['kind']): Silence[] =>
    events
      .filter((event) => event.kind === kind)
      .slice(0, MAX_LISTED_SILENCES)
      .map((event) => silenceOf(event, stepHz));
  const { total, link, frame, queue } = totals.latency;
  return {
    sent: records.end + overflows,
    fates,
    timeoutCount: silences.state.timeouts,
    timeouts: listed('timeout'),
    hiddenSilences: listed('hidden-silence'),
    maxCommandAgeS: totals.maxAgeSteps / stepHz,
    timeoutS: timeoutSteps / stepHz,
    worstStep: totals.worstStep,
    maxQueueDepth: totals.maxQueueDepth,
    lowWater: Math.max(0, totals.lowWater),
    repeatedTicks: totals.repeatedTicks,
    skippedCommands: totals.fates[Fate.superseded] + totals.fates[Fate.trimmed],
    skippedCycles: totals.skippedCycles,
    discardedS: totals.discardedSteps / stepHz,
    latency: {
      total: total.percentiles(),
      link: link.percentiles(),
      frame: frame.percentiles(),
      queue: queue.percentiles(),
    },
  };
}

export function silenceOf({ step, endStep, silenceS, subsystems = [], why }: RunEvent, stepHz: number): Silence {
  return {
    startS: step / stepHz,
    durationS: silenceS ?? (endStep - step + 1) / stepHz,
    step,
    cause: why!.cause,
    ...(why!.needed && { needed: why!.needed }),
    subsystems,
    explanation: why!.text,
    cure: why!.cure.text,
  };
}
