/**
 * Play, pause and step. Behind the head they move the cursor through what was recorded. At the head of the run that is
 * being simulated, they drive the session.
 */
import { create } from 'zustand';
import type { Direction } from '../../protocol/data.ts';
import { call } from '../service/call.ts';
import { headOf, isOpenEnded, useSession } from '../state/runs.ts';
import { cursorNow, jumpTo, seek, stepHzNow, useView } from '../state/view.ts';
import { attempt, toast } from '../ui/toast.ts';

/** Null is as fast as possible. */
export const SPEEDS = [0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10, 50, null] as const;

const PLAYBACK_INTERVAL_MS = 50;
const FASTEST_PLAYBACK = 300;

const usePlayback = create((): { timer: number | null } => ({ timer: null }));

function isSimulating(): boolean {
  const { runId, state } = useSession.getState();
  return state === 'running' && runId === useView.getState().runId;
}

export function isPlaying(): boolean {
  return usePlayback.getState().timer !== null || isSimulating();
}

export function useIsPlaying(): boolean {
  const runId = useView((view) => view.runId);
  const simulating = useSession((session) => session.state === 'running' && session.runId === runId);
  return usePlayback(({ timer }) => timer !== null) || simulating;
}

export async function play(): Promise<void> {
  const { runId } = useView.getState();
  if (cursorNow() < headOf(runId)) return playBack();
  if (!isOpenEnded(runId)) {
    seek(0);
    return playBack();
  }
  seek(Infinity);
  await call('session.play', {});
}

export async function pause(): Promise<void> {
  stopPlayback();
  if (isSimulating()) await call('session.pause', {});
}

function playBack(): void {
  const { runId } = useView.getState();
  let position = cursorNow();
  let lastMs = performance.now();
  const advance = (): void => {
    if (useView.getState().runId !== runId) return stopPlayback();
    if (Math.floor(position) !== cursorNow()) position = cursorNow();
    const nowMs = performance.now();
    position += ((nowMs - lastMs) / 1000) * stepHzNow() * (useSession.getState().speed ?? FASTEST_PLAYBACK);
    lastMs = nowMs;
    seek(Math.floor(position));
    if (position < headOf(runId)) return;
    stopPlayback();
    if (isOpenEnded(runId)) void attempt(play);
  };
  usePlayback.setState({ timer: window.setInterval(advance, PLAYBACK_INTERVAL_MS) });
}

function stopPlayback(): void {
  clearInterval(usePlayback.getState().timer ?? undefined);
  usePlayback.setState({ timer: null });
}

/** A negative count steps back. */
export async function stepTicks(count: number): Promise<void> {
  const { runId } = useView.getState();
  await pause();
  const target = cursorNow() + count;
  const beyond = target - headOf(runId);
  seek(target);
  if (beyond > 0 && isOpenEnded(runId)) await call('session.step', { by: 'tick', count: beyond });
}

export async function stepFrame(runId: string, direction: Direction): Promise<void> {
  await pause();
  const step = cursorNow();
  if (direction === 'forward' && step === headOf(runId) && isOpenEnded(runId)) {
    seek(step);
    await call('session.step', { by: 'frame', count: 1 });
  } else {
    seek((await call('data.nextFrame', { runId, step, direction })) ?? (direction === 'forward' ? Infinity : 0));
  }
}

/** Jumps to a step that a search found, or says that it found none. */
export async function jumpToFound(found: Promise<number | null>, what: string, direction: Direction): Promise<void> {
  const step = await found;
  if (step === null) return toast(`There is no ${what} ${direction === 'forward' ? 'after' : 'before'} the cursor.`);
  stopPlayback();
  jumpTo(step);
}

export async function changeSpeed(notches: number): Promise<void> {
  const index = SPEEDS.findIndex((speed) => (speed ?? Infinity) >= (useSession.getState().speed ?? Infinity));
  const speed = SPEEDS[index + notches];
  if (speed !== undefined) await call('session.speed', { speed });
}
