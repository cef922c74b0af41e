/** All that can be wrong with a run's timing, and how a trial takes each away. */
import type { Cause } from '../../kernel/events.ts';
import type { Interval } from '../../scenario/fields.ts';
import type { Settings } from '../../scenario/settings.ts';
import { deliveryOf, hopOf, isOnGrid, sourceOf } from '../../scenario/traits.ts';
import { duration } from '../../wording.ts';
import { gapsOf, isLongOnTheWall, isRelayed, senderOf, type Evidence } from './evidence.ts';
import type { Change, History } from './trial.ts';

/** A healthy controller sends this many commands in each timeout, and a healthy host has this many frames. */
const COMMANDS_PER_TIMEOUT = 5;
const FRAMES_PER_TIMEOUT = 6;
/** How long after its end a stall or an outage may still be felt. A buffer takes longer to fill again. */
const AFTERMATH_S = { byArrival: 0.25, paced: 2 };

export interface Fault extends Change {
  readonly stage: Cause;
  /** Fits "without …". */
  readonly name: string;
  readonly advice: string;
  /** Whether it was at work during the silence. One that was not can matter only by shifting a phase or a draw. */
  readonly near: boolean;
  /** Whether its settings take it away in a branch, too. */
  readonly settable: boolean;
  /** It comes of the world and not of the design, so it cannot always be prevented. */
  readonly mishap: boolean;
}

type Entry = Omit<Fault, 'stage' | 'near' | 'settable' | 'mishap'> & Partial<Fault>;
type Entries = readonly (Entry | false)[];

/** Within a stage, those whose removal makes the better cure come first. */
export function faultsOf(evidence: Evidence, history: History): Fault[] {
  const stage = (stage: Cause, entries: Entries): Fault[] =>
    entries.flatMap((entry) => (entry ? { stage, near: true, settable: true, mishap: false, ...entry } : []));
  const link = stage('link', linkFaults(evidence, history));
  if (deliveryOf(evidence.scenario).lockstep) return [...stage('lockstep', paceFaults(evidence)), ...link];
  return [
    ...stage('controller', [...loopFaults(evidence, history), ...paceFaults(evidence)]),
    ...link,
    ...stage('delivery', hostFaults(evidence, history)),
    ...stage('time-scale', scaleFaults(evidence)),
  ];
}

/** A host that does nothing to a command, as on the real vehicle. */
export function idealHost({ scenario }: Evidence): Change {
  const settings = {
    delivery: 'timed',
    'host.timeScale': 1,
    'host.stalls': [],
    'host.frameHz': scenario.host.stepHz,
  };
  return { settings, evenFrames: true };
}

function loopFaults(evidence: Evidence, history: History): Entries {
  const { scenario, periodS } = evidence;
  const { stalls, workMs, wakeJitterMs } = scenario.controller;
  const { sendS } = gapsOf(evidence);
  // A trial cannot run a node's timers. So where a fault held them up for the whole silence, it fills that in.
  const heldUp = (forS: number, usualS: number): Partial<Fault> | false =>
    sourceOf(scenario).nodes && forS + 2 * usualS >= sendS && { longestGapS: 1.25 * usualS };
  const healthyS = 1 / healthyRateHz(evidence);
  const usualS = periodS < sendS ? periodS : healthyS;
  return [
    stalls.length > 0 && {
      name: "the controller's stall",
      advice: 'Find what held the controller up.',
      settings: { 'controller.stalls': [] },
      near: isNear(stalls, evidence),
      settable: !history.wasInjected('controller-stall'),
      mishap: true,
      ...heldUp(lengthWithinS(stalls, evidence.gap.sentS, sendS), usualS),
    },
    workMs > 0 && {
      name: `the controller's ${duration(workMs / 1000)} of work in each cycle`,
      advice: "Shorten the controller's work in each cycle, controller.workMs.",
      settings: { 'controller.workMs': 0 },
      ...heldUp(workMs / 1000, healthyS),
    },
    wakeJitterMs > 0 && {
      name: `the controller's waking up to ${duration(wakeJitterMs / 1000)} late`,
      advice: 'Wake the controller on time: controller.wakeJitterMs is too long.',
      settings: { 'controller.wakeJitterMs': 0 },
      ...heldUp(wakeJitterMs / 1000, healthyS),
    },
  ];
}

function healthyRateHz({ scenario: { host }, timeoutSteps }: Evidence): number {
  return Math.min(Math.ceil((COMMANDS_PER_TIMEOUT * host.stepHz) / timeoutSteps), host.stepHz);
}

function paceFaults(evidence: Evidence): Entries {
  const { scenario, periodS } = evidence;
  const rateHz = healthyRateHz(evidence);
  // A quarter more than the period, so that a healthy controller's jitter is no gap.
  const longestGapS = 1.25 / rateHz;
  const isSlow = periodS > longestGapS;
  const perSecond = deliveryOf(scenario).lockstep ? 'in each second of solver time' : 'a second';
  const dropped = isRelayed(evidence)
    ? ` If your node does, ROS or ${hopOf(scenario)} is dropping them, as on a computer that is too busy.`
    : '';
  return [
    isOnGrid(scenario) &&
      scenario.controller.rateHz < rateHz && {
        name: `the controller's low rate of ${scenario.controller.rateHz} Hz`,
        advice: `Set controller.rateHz to ${rateHz}.`,
        settings: { 'controller.rateHz': rateHz },
      },
    !(sourceOf(scenario).builtIn && isOnGrid(scenario)) && {
      name: "the gap in the controller's commands",
      advice: isSlow ? `Send ${rateHz} commands ${perSecond}.${dropped}` : `Find what held ${senderOf(evidence)} up.`,
      settings: {},
      longestGapS,
      near: gapsOf(evidence).sendS > longestGapS,
      settable: false,
      mishap: !isSlow,
    },
  ];
}

function linkFaults(evidence: Evidence, history: History): Entries {
  const { link } = evidence.scenario;
  const { paced } = deliveryOf(evidence.scenario);
  const { sendS, arrivalS } = gapsOf(evidence);
  const fault = (name: string, settings: Settings, more: Partial<Fault> = {}): Entry => ({
    ...{ name, settings, mishap: true, ...more },
    advice: `Improve the link: it does not time out without ${name}.`,
  });
  const outage = { near: isNear(link.outages, evidence), settable: !history.wasInjected('outage') };
  return [
    link.outages.length > 0 && fault("the link's outage", { 'link.outages': [] }, outage),
    link.loss + link.burst.enter > 0 && fault("the link's losses", { 'link.loss': 0, 'link.burst.enter': 0 }),
    link.jitterMs + link.reorder > 0 && fault("the link's jitter", { 'link.jitterMs': 0, 'link.reorder': 0 }),
    link.trace !== undefined && fault("the link's trace", { 'link.trace': null }),
    link.delayMs > 0 && fault("the link's delay", { 'link.delayMs': 0 }, { near: arrivalS - sendS > link.delayMs / 2 }),
    paced && typeof link.reverse === 'object' && fault('the faults of the way back', { 'link.reverse': 'perfect' }),
  ];
}

function hostFaults(evidence: Evidence, history: History): Entries {
  const { scenario, timeoutSteps } = evidence;
  const { stalls, frameHz, stepHz } = scenario.host;
  const { live } = sourceOf(scenario);
  const healthyHz = Math.min(Math.ceil((FRAMES_PER_TIMEOUT * stepHz) / timeoutSteps), stepHz);
  return [
    !deliveryOf(scenario).timed && {
      name: `${scenario.delivery} delivery`,
      advice: 'Set delivery to "timed", which applies each command at the step that matches its arrival.',
      settings: { delivery: 'timed' },
      near: !onlyShiftsLuck(evidence),
    },
    !live &&
      frameHz < healthyHz && {
        name: `the host's ${duration(1 / frameHz)} frames`,
        advice: `Raise host.frameHz to ${healthyHz}, so that commands are read sooner.`,
        settings: { 'host.frameHz': healthyHz },
        near: !onlyShiftsLuck(evidence),
      },
    (live || stalls.length > 0) && {
      name: "the host's long frame",
      advice: 'Find what held the host up.',
      settings: { 'host.stalls': [], ...(live && { 'host.frameHz': Math.max(frameHz, healthyHz) }) },
      evenFrames: live,
      near: (live || isNear(stalls, evidence)) && !onlyShiftsLuck(evidence),
      settable: !live && !history.wasInjected('host-stall'),
    },
  ];
}

function scaleFaults(evidence: Evidence): Entries {
  const { timeScale } = evidence.scenario.host;
  return [
    timeScale !== 1 && {
      name: `the time scale of ${timeScale}`,
      advice: 'Set host.timeScale to 1.',
      settings: { 'host.timeScale': 1 },
      near: !onlyShiftsLuck(evidence),
    },
  ];
}

/** A change of host has a paced sender meet the link's random faults at other times, and that is no cure for them. */
function onlyShiftsLuck(evidence: Evidence): boolean {
  const { loss, burst, jitterMs, reorder } = evidence.scenario.link;
  const isRandom = loss + burst.enter + jitterMs + reorder > 0;
  return isRandom && deliveryOf(evidence.scenario).paced && isLongOnTheWall(evidence);
}

function isNear(intervals: readonly Interval[], { scenario, gap, nowS, freshStep }: Evidence): boolean {
  const fromS = gap.sentS - AFTERMATH_S[deliveryOf(scenario).paced ? 'paced' : 'byArrival'];
  const toS = freshStep === null ? nowS + AFTERMATH_S.byArrival : nowS;
  return intervals.some(({ atS, ms }) => atS <= toS && atS + ms / 1000 >= fromS);
}

function lengthWithinS(intervals: readonly Interval[], fromS: number, forS: number): number {
  const within = ({ atS, ms }: Interval): number => Math.min(atS + ms / 1000, fromS + forS) - Math.max(atS, fromS);
  return intervals.reduce((sumS, each) => sumS + Math.max(0, within(each)), 0);
}

/** The change that takes all of these away. */
export function without(faults: readonly Change[]): Change {
  return {
    settings: Object.assign({}, ...faults.map(({ settings }) => settings)) as Settings,
    longestGapS: faults.flatMap(({ longestGapS }) => longestGapS ?? []).sort((a, b) => a - b)[0],
    evenFrames: faults.some(({ evenFrames }) => evenFrames),
  };
}
