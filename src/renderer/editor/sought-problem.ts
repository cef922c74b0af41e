import { create } from 'zustand';
import type { Problem } from '../../core/errors.ts';
import { DraftFile } from '../../protocol/session.ts';
import { showPanel } from '../state/layout.ts';

/** The problem whose line an editor should go to next. It waits here, since that editor may not be loaded yet. */
export const useSoughtProblem = create((): { problem: Problem | null } => ({ problem: null }));

export function showProblem(problem: Problem): void {
  showPanel(problem.file === DraftFile.overrides ? 'overrides' : 'scenario', 'editor');
  useSoughtProblem.setState({ problem });
}
