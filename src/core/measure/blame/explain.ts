/** Puts into words why a subsystem went without a command. */
import type { Cause, Explanation } from '../../kernel/events.ts';
import { deliveryOf, isOnGrid } from '../../scenario/traits.ts';
import { duration, listed, plural } from '../../wording.ts';
import { describeCure } from './cure.ts';
import { gapsOf, isRelayed, leavesNoMargin, likelyCauses, senderOf, type Evidence } from './evidence.ts';
import type { Finding } from './finding.ts';
import type { CommandGap } from './gap.ts';

/** With no finding, or none yet, it tells what the records show, and names the stage that added most to the gap. */
export function explainTimeout(evidence: Evidence, finding: Finding | null | undefined): Explanation {
  const cause = finding?.needed[0].stage ?? likelyCauses(evidence)[0];
  const text = [ACCOUNTS[cause](evidence), ...(finding ? accomplices(finding) : [])].join(' ');
  return {
    ...{ cause, text, facts: factsOf(evidence), cure: describeCure(evidence, finding) },
    ...(finding && { needed: finding.needed.map(({ stage }) => stage), trials: finding.trials }),
  };
}

function accomplices({ needed, eachSuffices }: Finding): string[] {
  const names = needed.map(({ faults }) => listed(faults.map(({ name }) => name)));
  if (needed.length === 1) return [];
  if (!eachSuffices) return [`It had more than one cause, and taking away one is not enough: ${listed(names)}.`];
  return [
    `It took ${listed(names)} together: without ${needed.length > 2 ? 'any one' : 'either'}, it does not time out.`,
  ];
}

function factsOf(evidence: Evidence): Explanation['facts'] {
  const { gap, step, freshStep, timeoutSteps, subsystems, scenario } = evidence;
  const { stepHz } = scenario.host;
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
  return facts;
}

/** A gap between arrivals that would trip the real vehicle, but took fewer steps than the timeout. */
export function explainHiddenSilence(evidence: Evidence): Explanation {
  const { gap, step, scenario } = evidence;
  const { sendS, arrivalS } = gapsOf(evidence);
  const cause = sendS >= arrivalS - sendS ? 'controller' : 'link';
  const slowed = scenario.host.timeScale < 1;
  const squeeze = slowed ? `a time scale of ${scenario.host.timeScale}` : 'a clamped frame';
  const culprit = cause === 'link' ? 'the link delivered nothing' : `${senderOf(evidence)} sent nothing`;
  return {
    cause,
    text: `For ${duration(arrivalS)} of wall time ${culprit}, which ${isRelayed(evidence) ? 'is longer than the timeout' : 'would trip the real vehicle'}, but ${squeeze} squeezed that into ${plural(step - gap.step, 'step')}.`,
    facts: [
      {
        step: gap.step,
        text: `Command ${gap.sequence} arrived at ${gap.arrivedS.toFixed(3)} s on the wall clock.`,
      },
      ...misfortunes(gap).map((text) => ({ step, text })),
      { step, text: `The next arrived at ${gap.nextArrivedS.toFixed(3)} s.` },
    ],
    cure: slowed
      ? {
          text: 'Set host.timeScale to 1, and lift host.maxCatchUpSteps, to see it trip as it would.',
          settings: { 'host.timeScale': 1, 'host.maxCatchUpSteps': 10_000 },
        }
      : {
          text: 'Raise host.maxCatchUpSteps, so that no time is discarded, to see it trip as it would.',
          settings: { 'host.maxCatchUpSteps': 10_000 },
        },
  };
}

const ACCOUNTS: Record<Cause, (evidence: Evidence) => string> = {
  controller(evidence) {
    const { scenario, periodS } = evidence;
    const { workMs } = scenario.controller;
    const silence = gapLength(evidence, gapsOf(evidence).sendS);
    if (isRelayed(evidence)) {
      return `Nothing came from ${senderOf(evidence)} for ${silence}. Furrow cannot see which of them held the commands up.`;
    }
    const text = `The controller sent nothing for ${silence}.`;
    if (isOnGrid(scenario) && workMs / 1000 > periodS) {
      return `${text} Its ${duration(workMs / 1000)} of work overruns its ${duration(periodS)} period, so it misses deadlines.`;
    }
    const rateHz = Number((1 / periodS).toFixed(1));
    return leavesNoMargin(evidence) ? `${text} At ${rateHz} Hz its period leaves no margin.` : text;
  },

  link(evidence) {
    const { gap, scenario } = evidence;
    const { sendS, arrivalS } = gapsOf(evidence);
    const transitS = gap.nextArrivedS - gap.nextSentS;
    const harm =
      gap.lost > 0
        ? `lost ${plural(gap.lost, 'command')}`
        : transitS < Infinity
          ? `took ${duration(transitS)} over the next command`
          : 'has not delivered the next command';
    const effect = deliveryOf(scenario).lockstep
      ? 'lockstep does not wait for those'
      : `nothing arrived for ${gapLength(evidence, arrivalS)}`;
    const keptSending = deliveryOf(scenario).lockstep || sendS < Math.max(2 * evidence.periodS, arrivalS / 4);
    const sender = keptSending ? 'The controller kept sending, but' : `The controller paused for ${duration(sendS)},`;
    return `${sender} the link ${harm}, and ${effect}.`;
  },

  delivery({ gap, scenario, frameS, trimStep }) {
    if (deliveryOf(scenario).paced) {
      const justTrimmed = trimStep > 0 && gap.step - trimStep < scenario.host.stepHz;
      const reason = justTrimmed
        ? `trimmed a backlog at step ${trimStep}, which left it no cushion, and ran dry`
        : 'had run dry';
      const dropped = gap.late > 0 ? `, so it dropped ${plural(gap.late, 'command')} as late` : '';
      return `The link kept delivering, but the buffer ${reason}. Repeats stood in for the coming ticks${dropped}.`;
    }
    if (deliveryOf(scenario).timed) return 'Commands waited for a frame to read them and a step to fall due.';
    const { batchSize, batchStartS, arrivedS, step } = gap;
    const during = `during a ${duration(frameS)} frame`;
    return batchSize > 1
      ? `${batchSize} commands arrived ${duration((arrivedS - batchStartS) / (batchSize - 1))} apart ${during}, and all were applied at step ${step}.`
      : `A command arrived ${during} and was applied at its first step, ${step}, which left none for the others.`;
  },

  'time-scale'(evidence) {
    const { host, delivery } = evidence.scenario;
    const { timeScale, stepHz } = host;
    const gapS = gapsOf(evidence).arrivalS;
    if (timeScale < 1) return `At a time scale of ${timeScale} commands came faster than the simulation took them.`;
    const enough = gapS * timeScale * stepHz > evidence.timeoutSteps - 1;
    const rest = enough ? '' : `, and ${delivery} delivery added the rest`;
    return `At a time scale of ${timeScale} the simulation outran its controller: ${duration(gapS)} between commands is worth ${duration(gapS * timeScale)} of solver time${rest}.`;
  },

  lockstep({ gap, step, freshStep }) {
    const steps = freshStep === null ? `at least ${step - gap.step + 1}` : freshStep - gap.step;
    return `In lockstep the simulation took ${steps} steps on one command.`;
  },
};

function gapLength({ gap }: Evidence, seconds: number): string {
  return gap.nextArrivedS < Infinity ? duration(seconds) : `at least ${duration(seconds)}`;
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
