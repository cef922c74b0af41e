/** Verdicts as JUnit XML, which CI services show as tests: a suite for each run, and a case for each bound. */
import { writeFile } from 'node:fs/promises';
import { Option } from 'commander';
import type { Summary } from '../core/measure/summary.ts';
import { describeBounds, describeCheck, describeKey, verdictOf, type Judging } from '../core/measure/verdict.ts';
import { writeWhole } from '../host/write-whole.ts';

export interface Case {
  readonly name: string;
  /** Left out for one that passed. */
  readonly outcome?: 'failure' | 'error' | 'skipped';
  readonly message?: string;
}

export interface Suite {
  readonly name: string;
  readonly cases: readonly Case[];
}

export const RUNS_TO_END = 'runs to its end';

export function junitOption(): Option {
  return new Option('--junit <file>', 'also write each bound as a test case, in JUnit XML');
}

export function suiteOf(name: string, summary: Summary, judging?: Judging): Suite {
  const { passed, failures, checks } = verdictOf(summary, judging);
  const isFaulted = summary.status === 'faulted';
  const skipped =
    (passed === null || isFaulted) && ({ outcome: 'skipped', message: 'The run was not judged.' } as const);
  const mishaps = failures.flatMap(({ mishap, text }) => (mishap ? text : [])).join(' ');
  const ending: Case = {
    name: RUNS_TO_END,
    ...(mishaps ? { outcome: isFaulted ? 'error' : 'failure', message: mishaps } : skipped),
  };
  const bounds = checks.map((check): Case => ({
    name: `${describeKey(check.key)} is ${describeBounds(check)}`,
    ...(skipped ||
      (!check.passed && { outcome: 'failure', message: `${describeCheck(check)} See step ${check.step}.` })),
  }));
  return { name, cases: [ending, ...bounds] };
}

export async function writeJunit(path: string | undefined, suites: () => readonly Suite[]): Promise<void> {
  if (path !== undefined) await writeWhole(path, (file) => writeFile(file, junitText(suites())));
}

function junitText(suites: readonly Suite[]): string {
  const lines = suites.flatMap(({ name, cases }) => [
    `  <testsuite name="${escaped(name)}" ${counts(cases)}>`,
    ...cases.map(({ outcome, message = '', ...each }) => {
      const inner = outcome ? `<${outcome} message="${escaped(message)}"/>` : '';
      return `    <testcase classname="${escaped(name)}" name="${escaped(each.name)}">${inner}</testcase>`;
    }),
    '  </testsuite>',
  ]);
  const opening = `<testsuites name="furrow" ${counts(suites.flatMap(({ cases }) => cases))}>`;
  return ['<?xml version="1.0" encoding="UTF-8"?>', opening, ...lines, '</testsuites>', ''].join('\n');
}

function counts(cases: readonly Case[]): string {
  const count = (outcome: Case['outcome']): number => cases.filter((each) => each.outcome === outcome).length;
  return `tests="${cases.length}" failures="${count('failure')}" errors="${count('error')}" skipped="${count('skipped')}"`;
}

/** XML has no way to write most control characters. */
function escaped(text: string): string {
  return text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, ' ').replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
}
