import { readdirSync } from 'node:fs';
import { parseScenario } from '../../core/scenario/parse.ts';
import type { Example } from '../../protocol/session.ts';
import { resourcePath } from '../installation.ts';
import { readTextFile } from '../text.ts';
import { draftOfText } from './draft.ts';
import { nameOfFile } from './load.ts';

/** These come first, in the order of the tutorial. The rest follow by name. */
const LEADING = ['hitch', 'long-frames', 'controller-stall', 'link-outage', 'time-scale', 'lockstep', 'hidden-silence'];

export function listExamples(): Example[] {
  const rank = (id: string): number => (LEADING.includes(id) ? LEADING.indexOf(id) : LEADING.length);
  return readdirSync(resourcePath('examples'))
    .filter((file) => file.endsWith('.jsonc'))
    .map((file) => {
      const text = readTextFile(resourcePath('examples', file));
      const { name, description } = parseScenario(text, { file });
      return { id: nameOfFile(file), name, description, draft: draftOfText(text) };
    })
    .sort((a, b) => rank(a.id) - rank(b.id) || a.name.localeCompare(b.name));
}
