/** Something the user gave is wrong. The message names the file, the key or line, and the remedy. */
export class InputError extends Error {
  override readonly name = 'InputError';
  readonly problems: readonly Problem[];

  constructor(problems: string | readonly Problem[]) {
    const list = typeof problems === 'string' ? [{ message: problems }] : problems;
    super(list.map(describeProblem).join('\n'));
    this.problems = list;
  }
}

/** One mistake in an input, placed as exactly as is known. Lines and columns count from 1. */
export interface Problem {
  readonly message: string;
  readonly file?: string;
  readonly key?: string;
  readonly line?: number;
  readonly column?: number;
  /** Characters to underline from the column on. */
  readonly length?: number;
}

export function describeProblem({ file, line, key, message }: Problem): string {
  const place = [file, line === undefined ? undefined : `line ${line}`, key].filter(Boolean).join(', ');
  return place ? `${place}: ${message}` : message;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
