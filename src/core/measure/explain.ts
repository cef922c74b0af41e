/** Why a subsystem went without a command, and what would cure it. */
import { deliveryOf, isOnGrid } from '../scenario/traits.ts';
import type { Scenario } from '../scenario/schema.ts';
import type { Cause, Explanation } from '../kernel/events.ts';
import { NetPacing } from '../delivery/pacing.ts';
import { NET_PACKET_RATE_HZ } from '../delivery/redundancy.ts';
import { PARAMETERS } from '../vehicle/parameters.ts';
import type { CommandGap } from './gap.ts';
import { duration, listed, plural } from '../wording.ts';

const TIMEOUT_KEY = 'dbw.command_timeout_s';

/** A silence, as far as it is known. */
export interface Evidence {
  readonly scenario: Scenario;
  readonly gap: CommandGap;
  readonly subsystems: readonly string[];
  readonly timeoutSteps: number;
  /** The step that tripped, and the one at which a fresh command ended the silence, if one has. */
  readonly step: number;
  readonly freshStep: number | null;
  /** The wall clock now, and the length of the frame in which the last command applied. */
  readonly nowS: number;
  readonly frameS: number;
  /** The usual time between this subsystem's commands, or 0 while that is unknown. */
  readonly periodS: number;
  /** The latest step at which the buffer trimmed a backlog, or 0. */
  readonly trimStep: number;
}

/** On the wall clock. While the silence lasts they are the least that it can come to. */
function gapsOf({ gap, nowS, periodS }: Evidence): { sendS: number; arrivalS: number } {
  if (gap.nextArrivedS < Infinity) return { sendS: gap.sendGapS, arrivalS: gap.nextArrivedS - gap.arrivedS };
  const nextSendS = gap.lost > 0 || gap.lastSentS === gap.sentS ? gap.lastSentS + periodS : 0;
  return {
    sendS: Math.max(gap.sendGapS, nowS - gap.lastSentS, periodS),
    arrivalS: Math.max(nowS - gap.arrivedS, nextSendS - gap.sentS),
  };
}

/** A period this close to the timeout trips on the least disturbance, so it is a fault in itself. */
function leavesNoMargin({ periodS, scenario, timeoutSteps }: Evidence): boolean {
  return periodS * scenario.host.stepHz > 0.75 * timeoutSteps;
}

/**
 * Follows the silence from the controller to the solver. Each stage widens the gap that it was handed, and the one
 * that added most is the cause.
 */
function blame(evidence: Evidence): Cause {
  const { scenario, gap, timeoutSteps, periodS } = evidence;
  const { stepHz, timeScale } = scenario.host;
  if (deliveryOf(scenario).lockstep) return gap.lost > 0 ? 'link' : 'lockstep';

  const { sendS, arrivalS } = gapsOf(evidence);
  const timeoutS = timeoutSteps / stepHz;
  const added: [Cause, number][] = [
    ['controller', leavesNoMargin(evidence) ? sendS : sendS - periodS],
    ['link', arrivalS - sendS],
    ['delivery', timeoutS / timeScale - arrivalS],
    ['time-scale', timeoutS - Math.max(timeoutS / timeScale, arrivalS)],
  ];
  const [cause] = added.reduce((most, stage) => (stage[1] > most[1] ? stage : most));
  if (cause !== 'delivery' || !deliveryOf(scenario).paced) return cause;

  // A buffer that once runs dry drops the next commands as late, so the blame goes to whatever emptied it.
  if (timeScale > 1 + NetPacing.MAX_DILATION) return 'time-scale';
  return arrivalS - sendS > 1 / NET_PACKET_RATE_HZ + 1 / stepHz ? 'link' : 'delivery';
}

export function explainTimeout(evidence: Evidence): Explanation {
  const cause = blame(evidence);
  const { gap, step, freshStep, timeoutSteps, subsystems, scenario } = evidence;
  const { stepHz } = scenario.host;
  const { text, cure } = ACCOUNTS[cause](evidence);
  const limit = `${plural(timeoutSteps, 'step')} (${duration(timeoutSteps / stepHz)})`;
  const facts = [
    { step: gap.step, text: lastCommand(evidence) },
    ...misfortunes(gap).map((fact) => ({ step: Math.min(gap.step + 1, step), text: fact })),
    { step, text: `Its age reached ${limit}, and ${listed(subsystems).replace('ulc', 'the ULC')} timed out.` },
  ];
  if (freshStep !== null) {
    facts.push({
      step: freshStep,
      text: `A fresh command applied, ${duration((freshStep - gap.step) / stepHz)} after the last.`,
    });
  }
  return { cause, text, facts, cure };
}

/** A gap between arrivals that would trip the real vehicle, but took fewer steps than the timeout. */
export function explainHiddenSilence(evidence: Evidence): Explanation {
  const { gap, step, scenario } = evidence;
  const { sendS, arrivalS } = gapsOf(evidence);
  const cause = sendS >= arrivalS - sendS ? 'controller' : 'link';
  const slowed = scenario.host.timeScale < 1;
  const squeeze = slowed ? `a time scale of ${scenario.host.timeScale}` : 'a clamped frame';
  const culprit = cause === 'link' ? 'the link delivered nothing' : 'the controller sent nothing';
  return {
    cause,
    text: `For ${duration(arrivalS)} of wall time ${culprit}, which would trip the real vehicle, but ${squeeze} squeezed that into ${plural(step - gap.step, 'step')}.`,
    facts: [
      {
        step: gap.step,
        text: `Command ${gap.sequence} arrived at ${gap.arrivedS.toFixed(3)} s on the wall clock.`,
      },
      ...misfortunes(gap).map((text) => ({ step, text })),
      { step, text: `The next arrived at ${gap.nextArrivedS.toFixed(3)} s.` },
    ],
    cure: slowed
      ? { text: 'Set host.timeScale to 1 to see it trip as it would.', settings: { 'host.timeScale': 1 } }
      : {
          text: 'Raise host.maxCatchUpSteps, so that no time is discarded, to see it trip as it would.',
          settings: { 'host.maxCatchUpSteps': 10_000 },
        },
  };
}

type Account = Pick<Explanation, 'text' | 'cure'>;

const ACCOUNTS: Record<Cause, (evidence: Evidence) => Account> = {
  controller(evidence) {
    const text = `The controller sent nothing for ${gapLength(evidence, gapsOf(evidence).sendS)}.`;
    if (leavesNoMargin(evidence)) {
      return {
        text: `${text} At ${Number((1 / evidence.periodS).toFixed(1))} Hz its period leaves no margin.`,
        cure: sendFaster(evidence),
      };
    }
    return { text, cure: waitLonger(evidence, 'Find what held the controller up.') };
  },

  link(evidence) {
    const { gap, scenario } = evidence;
    const silence = gapLength(evidence, gapsOf(evidence).arrivalS);
    const transitS = gap.nextArrivedS - gap.nextSentS;
    const harm =
      gap.lost > 0
        ? `lost ${plural(gap.lost, 'command')}`
        : transitS < Infinity
          ? `took ${duration(transitS)} over the next command`
          : 'has not delivered the next command';
    const effect = deliveryOf(scenario).lockstep
      ? 'lockstep does not wait for those'
      : `nothing arrived for ${silence}`;
    return {
      text: `The controller kept sending, but the link ${harm}, and ${effect}.`,
      cure: waitLonger(evidence, 'Improve the link.'),
    };
  },

  delivery({ gap, scenario, frameS, trimStep }) {
    const cure = {
      text: 'Set delivery to "timed", which applies each command at the step that matches its arrival.',
      settings: { delivery: 'timed' },
    };
    if (deliveryOf(scenario).paced) {
      const justTrimmed = trimStep > 0 && gap.step - trimStep < scenario.host.stepHz;
      const reason = justTrimmed
        ? `trimmed a backlog at step ${trimStep}, which left it no cushion, and ran dry`
        : 'had run dry';
      const text = `The link kept delivering, but the buffer ${reason}. Repeats stood in for the coming ticks, so it dropped ${gap.late > 0 ? plural(gap.late, 'command') : 'what came'} as late.`;
      return { text, cure };
    }
    if (deliveryOf(scenario).timed) {
      const text = `Commands arrived in time, but waited for a frame to read them and a step to fall due.`;
      return {
        text,
        cure: {
          text: 'Raise host.frameHz, so that commands are read sooner.',
          settings: { 'host.frameHz': scenario.host.stepHz },
        },
      };
    }
    const { batchSize, batchStartS, arrivedS, step } = gap;
    const during = `during a ${duration(frameS)} frame`;
    const text =
      batchSize > 1
        ? `${batchSize} commands arrived ${duration((arrivedS - batchStartS) / (batchSize - 1))} apart ${during}, and all were applied at step ${step}.`
        : `A command arrived ${during} and was applied at its first step, ${step}, which left none for the others.`;
    return { text, cure };
  },

  'time-scale'(evidence) {
    const { host, delivery } = evidence.scenario;
    const { timeScale, stepHz } = host;
    const gapS = gapsOf(evidence).arrivalS;
    const enough = gapS * timeScale * stepHz > evidence.timeoutSteps - 1;
    const rest = enough ? '' : `, and ${delivery} delivery added the rest`;
    return {
      text: `At a time scale of ${timeScale} the simulation outran its controller: ${duration(gapS)} between commands is worth ${duration(gapS * timeScale)} of solver time${rest}.`,
      cure: {
        text: 'Set delivery to "lockstep", in which the simulation waits for the controller, or lower host.timeScale.',
        settings: { delivery: 'lockstep' },
      },
    };
  },

  lockstep(evidence) {
    const { gap, step, freshStep } = evidence;
    const steps = freshStep === null ? `at least ${step - gap.step + 1}` : freshStep - gap.step;
    return { text: `In lockstep the simulation took ${steps} steps on one command.`, cure: sendFaster(evidence) };
  },
};

function gapLength({ gap }: Evidence, seconds: number): string {
  return gap.nextArrivedS < Infinity ? duration(seconds) : `at least ${duration(seconds)}`;
}

function sendFaster({ scenario, timeoutSteps }: Evidence): Explanation['cure'] {
  const rateHz = Math.min(Math.ceil((5 * scenario.host.stepHz) / timeoutSteps), scenario.host.stepHz);
  if (!isOnGrid(scenario)) return { text: `Send ${rateHz} commands in each second of solver time.`, settings: {} };
  return { text: `Set controller.rateHz to ${rateHz}.`, settings: { 'controller.rateHz': rateHz } };
}

/** The silence was real, so the only setting that hides it is the timeout itself. */
function waitLonger({ scenario, gap, freshStep }: Evidence, advice: string): Explanation['cure'] {
  const text = `${advice} The silence is real, and would trip the vehicle too.`;
  const timeoutS =
    freshStep === null ? Infinity : Math.ceil((100 * (freshStep - gap.step + 1)) / scenario.host.stepHz) / 100;
  if (timeoutS > PARAMETERS.find(({ key }) => key === TIMEOUT_KEY)!.max) {
    return { text: `${text} Only a longer ${TIMEOUT_KEY} would ride it out.`, settings: {} };
  }
  return {
    text: `${text} A ${TIMEOUT_KEY} of ${timeoutS} would ride it out.`,
    settings: { [`polaris.${TIMEOUT_KEY}`]: timeoutS },
  };
}

function lastCommand({ gap }: Evidence): string {
  const others = gap.batchSize > 1 ? `, superseding ${gap.batchSize - 1} taken with it` : '';
  return `Command ${gap.sequence} applied${others}. It was sent at ${gap.sentS.toFixed(3)} s and arrived at ${gap.arrivedS.toFixed(3)} s on the wall clock.`;
}

function misfortunes({ lost, stale, late, trimmed }: CommandGap): string[] {
  const fates: [number, string][] = [
    [lost, 'never arrived'],
    [stale, 'arrived behind a newer one'],
    [late, 'arrived after a repeat had stood in'],
    [trimmed, 'fell to a trim of the queue'],
  ];
  return fates.filter(([count]) => count > 0).map(([count, fate]) => `${plural(count, 'later command')} ${fate}.`);
}
