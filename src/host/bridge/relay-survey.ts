/** What the relay sees on the graph, and the mistakes that show there before any message is sent. */
import { isStreamed, NAMESPACE } from '../../core/ros/commands.ts';
import type { Hint } from '../../protocol/bridge.ts';
import { INPUTS, mistakeIn, NODE, OUTPUTS, strayFrom } from './graph.ts';

interface Writer {
  readonly topic: string;
  readonly type: string;
  readonly node: string;
  readonly reliable: boolean;
}

export interface Survey {
  /** How many subscriptions each of the vehicle's publishers has. */
  readonly listeners: Readonly<Record<string, number>>;
  /** The publishers of all that looks like a command, and of the steering report. The relay's own is among them. */
  readonly writers: readonly Writer[];
}

export const EMPTY_SURVEY: Survey = { listeners: {}, writers: [] };

/** Only a vehicle publishes this. */
const HALLMARK = `${NAMESPACE}/steering/report`;

/** Whether a node offers commands that the vehicle would take. */
export function hasController({ writers }: Survey): boolean {
  return writers.some((writer) => {
    const kind = INPUTS.get(writer.topic)?.kind;
    return kind && isStreamed(kind) && mistakeOf(writer) === undefined;
  });
}

/** False reports must never reach the controller of a real vehicle. */
export function rivalIn({ writers }: Survey): string | null {
  const nodes = writers.filter(({ topic }) => topic === HALLMARK).map(({ node }) => node);
  if (nodes.length < 2) return null;
  const rival = nodes.find((node) => node !== NODE);
  const who = rival ? `${rival} also publishes ${HALLMARK}, so a real vehicle may be` : 'Another Furrow is';
  return `${who} on this graph, and your commands drive it too. Furrow sends no reports until it has gone. Use another ROS_DOMAIN_ID.`;
}

export function hintsOn({ writers }: Survey): Hint[] {
  const texts = new Map(writers.map((writer) => [`graph:${writer.topic}`, mistakeOf(writer)]));
  return [...texts].flatMap(([id, text]) => (text === undefined ? [] : { id, text }));
}

function mistakeOf({ topic, type, reliable }: Writer): string | undefined {
  const input = INPUTS.get(topic);
  if (!input) {
    if (OUTPUTS.has(topic)) return undefined;
    const meant = strayFrom(topic);
    return meant ? `${topic} does not reach the vehicle, whose topic is ${meant}.` : mistakeIn(topic, INPUTS)?.message;
  }
  if (input.kind === null) return undefined;
  if (type !== input.type) return `${topic} has the type ${input.type}, but a node publishes ${type} there.`;
  if (!reliable) return `${topic} is published as best effort, which the vehicle does not take. Make it reliable.`;
  return undefined;
}
