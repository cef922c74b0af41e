import { distance } from 'fastest-levenshtein';

/** The candidate most like a mistyped word. A dotted key or a topic also matches by its last part. */
function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const typed = word.toLowerCase().slice(0, 200);
  let best: string | undefined;
  let least = Infinity;
  for (const candidate of candidates) {
    const whole = candidate.toLowerCase();
    const last = whole.slice(Math.max(whole.lastIndexOf('.') + 1, whole.lastIndexOf('/')));
    const edits = Math.min(distance(typed, whole), 1 + distance(typed, last));
    if (edits < least) [best, least] = [candidate, edits];
  }
  return best;
}

/** A closing sentence for a message about an unknown word. */
export function didYouMean(word: string, candidates: Iterable<string>): string {
  const best = nearest(word, candidates);
  return best === undefined ? '' : `Did you mean "${best}"?`;
}

/** As `didYouMean`, but a word that is like none of a few choices gets the whole list. */
export function didYouMeanOneOf(word: string, choices: readonly string[]): string {
  const [typed, best] = [word, nearest(word, choices) ?? ''].map((text) => text.toLowerCase());
  const isAlike =
    best.includes(typed) || typed.includes(best) || distance(typed.slice(0, 200), best) <= best.length / 2;
  return isAlike ? didYouMean(word, choices) : `Use one of ${choices.join(', ')}.`;
}
