/** Checks a program's answer, and turns it into what the run needs. */
import { MESSAGE_WIDTH, packMessage } from '../../link/message.ts';
import { checkMessage, isObject, show } from '../../ros/check.ts';
import { BadMessage, COMMAND_KINDS, COMMAND_TOPICS, readCommand, topicOf } from '../../ros/commands.ts';
import { REPORTS } from '../../ros/reports.ts';
import { didYouMean } from '../../suggest.ts';
import { createDbwCommand, type DbwCommand } from '../../vehicle/command.ts';
import type { Drawing } from './protocol.ts';

export const MAX_SIGNALS = 256;
export const MAX_DRAWINGS = 32;
export const MAX_DRAWING_POINTS = 2000;
const MAX_NOTE_CHARACTERS = 1000;
const NAME = /^[A-Za-z_][\w.]{0,63}$/;

const KEYS = ['subscribe', 'messages', 'signals', 'draw', 'wakeS', 'notes'];
const KIND_OF_TOPIC = new Map(COMMAND_KINDS.map((kind) => [topicOf(kind), kind]));

export interface Answer {
  subscribe: readonly string[] | null;
  /** All its messages as one. Null if it asked nothing of the vehicle. */
  command: DbwCommand | null;
  readonly signals: [name: string, value: number][];
  readonly drawings: [name: string, drawing: Drawing | null][];
  wakeS: number | null;
  notes: readonly string[];
  /** What it said that has no effect. */
  readonly warnings: string[];
}

export function blankAnswer(): Answer {
  return { subscribe: null, command: null, signals: [], drawings: [], wakeS: null, notes: [], warnings: [] };
}

/** Throws BadMessage for one that is malformed. `timeS` is that of its cycle. */
export function readAnswer(given: unknown, timeS: number): Answer {
  if (!isObject(given)) throw new BadMessage(`An answer must be an object, such as {}, not ${show(given)}.`);
  const answer = blankAnswer();
  const { subscribe, messages, signals, draw, wakeS, notes } = given;
  checkKeys(Object.keys(given), answer);
  if (subscribe != null) answer.subscribe = listAt('subscribe', subscribe).map(readTopic);
  if (messages != null) for (const message of listAt('messages', messages)) readMessage(message, answer);
  if (signals != null) for (const [name, value] of namedAt('signals', signals)) readSignal(name, value, answer);
  if (draw != null) for (const [name, value] of namedAt('draw', draw)) answer.drawings.push([name, shape(name, value)]);
  if (notes != null) answer.notes = listAt('notes', notes).map(readNote);
  if (wakeS != null) {
    if (typeof wakeS === 'number' && wakeS > timeS && wakeS < Infinity) answer.wakeS = wakeS;
    else throw new BadMessage(`wakeS must be a time after ${timeS}, not ${show(wakeS)}.`);
  }
  return answer;
}

/** For an answer that is said to have been recorded. */
export function isSoundAnswer(given: unknown): boolean {
  try {
    return !!readAnswer(given, 0);
  } catch {
    return false;
  }
}

/** What differs between two answers, in words, or null if they would have the same effect. */
export function differenceOf(recorded: Answer, now: Answer): string | null {
  const [was, is] = [recorded, now].map(({ command }) => {
    const row = new Float64Array(MESSAGE_WIDTH);
    if (command) packMessage(command, row);
    return row;
  });
  if (was.some((value, column) => value !== is[column])) return 'its commands differ';
  if (recorded.wakeS !== now.wakeS) return 'its wakeS differs';
  const [before, after] = [new Map(recorded.signals), new Map(now.signals)];
  const name = [...before.keys(), ...after.keys()].find((each) => !Object.is(before.get(each), after.get(each)));
  if (name === undefined) return null;
  return `its signal ${name} was ${before.get(name) ?? 'missing'}, and is now ${after.get(name) ?? 'missing'}`;
}

function checkKeys(keys: readonly string[], answer: Answer): void {
  for (const key of keys) {
    if (KEYS.includes(key)) continue;
    const complaint = `An answer has no key ${show(key)}. Its keys are ${KEYS.join(', ')}.`;
    if (keys.some((other) => KEYS.includes(other))) answer.warnings.push(complaint);
    else throw new BadMessage(`${complaint} If this was meant for the log, print it on standard error.`);
  }
}

function listAt(key: string, value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  throw new BadMessage(`${key} must be a list, not ${show(value)}.`);
}

function namedAt(key: string, value: unknown): [string, unknown][] {
  if (!isObject(value)) throw new BadMessage(`${key} must be an object, by name, not ${show(value)}.`);
  const entries = Object.entries(value);
  for (const [name] of entries) checkName(name);
  return entries;
}

export function isSignalName(name: string): boolean {
  return NAME.test(name);
}

function checkName(name: string): void {
  if (isSignalName(name)) return;
  throw new BadMessage(`${show(name)} cannot be a name. Use up to 64 letters, digits, dots and _, a letter first.`);
}

function readTopic(topic: unknown): string {
  const topics = REPORTS.map((report) => report.topic);
  if (typeof topic === 'string' && topics.includes(topic)) return topic;
  throw new BadMessage(`The vehicle does not publish ${show(topic)}. ${didYouMean(String(topic), topics)}`);
}

function readNote(note: unknown): string {
  if (typeof note === 'string') return note.slice(0, MAX_NOTE_CHARACTERS);
  throw new BadMessage(`Each of notes must be a text, not ${show(note)}.`);
}

function readMessage(message: unknown, answer: Answer): void {
  if (!isObject(message) || typeof message.topic !== 'string') {
    throw new BadMessage('Each of messages must be like {"topic": "/vehicle/steering/cmd", "msg": {…}}.');
  }
  const { topic, msg = {} } = message;
  const kind = KIND_OF_TOPIC.get(topic);
  if (kind === undefined) return readOwnTopic(topic, msg, answer);
  try {
    for (const note of checkMessage(COMMAND_TOPICS[kind].type, msg)) answer.warnings.push(`${topic}: ${note}`);
    readCommand(kind, msg as Record<string, unknown>, (answer.command ??= createDbwCommand()));
  } catch (error) {
    throw error instanceof BadMessage ? new BadMessage(`${topic}: ${error.message}`) : error;
  }
}

/** A number on a topic of the program's own is a signal: `/debug/cte` is `debug.cte`. */
function readOwnTopic(topic: string, msg: unknown, answer: Answer): void {
  if (!isObject(msg) || !['number', 'boolean'].includes(typeof msg.data)) {
    throw new BadMessage(`The vehicle takes nothing on ${show(topic)}. ${didYouMean(topic, KIND_OF_TOPIC.keys())}`);
  }
  const name = topic.split('/').filter(Boolean).join('.');
  checkName(name);
  readSignal(name, msg.data, answer);
}

function readSignal(name: string, value: unknown, answer: Answer): void {
  if (value !== null && typeof value !== 'number' && typeof value !== 'boolean') {
    throw new BadMessage(`The signal ${name} must be a number, not ${show(value)}.`);
  }
  answer.signals.push([name, Number(value ?? NaN)]);
}

function shape(name: string, value: unknown): Drawing | null {
  const isPoint = (point: unknown): boolean =>
    Array.isArray(point) && point.length === 2 && point.every(Number.isFinite);
  const isPath = Array.isArray(value) && value.length <= MAX_DRAWING_POINTS && value.every(isPoint);
  if (value === null || isPath || isPoint(value)) return value as Drawing | null;
  throw new BadMessage(
    `The drawing ${name} must be a point [x, y], a list of up to ${MAX_DRAWING_POINTS} such points, or null.`,
  );
}
