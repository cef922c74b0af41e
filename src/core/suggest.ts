import { distance } from 'fastest-levenshtein';

/** The candidate most like a mistyped word. A dotted key also matches by its last part. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const typed = word.toLowerCase().slice(0, 200);
  let best: string | undefined;
  let least = Infinity;
  for (const candidate of candidates) {
    const whole = candidate.toLowerCase();
    const edits = Math.min(distance(typed, whole), 1 + distance(typed, whole.slice(whole.lastIndexOf('.') + 1)));
    if (edits < least) [best, least] = [candidate, edits];
  }
  return best;
}

/** A closing sentence for a message about an unknown word. */
export function didYouMean(word: string, candidates: Iterable<string>): string {
  const best = nearest(word, candidates);
  return best === undefined ? '' : `Did you mean "${best}"?`;
}
