/** The sender's side of a command buffer. Nothing is resent on request: each packet repeats the recent commands. */

/** How many of the newest commands may be sent again. */
export const NET_COMMAND_REDUNDANCY = 12;
const NET_MAX_PACKET_COMMANDS = 16;
/** The most commands that a sender holds. The oldest gives way. */
export const NET_COMMAND_MEMORY = 64;
/** Packets each second, both ways. */
export const NET_PACKET_RATE_HZ = 64;

export interface Numbered {
  readonly sequence: number;
  readonly tick: number;
}

/**
 * The position in `held` at which the next packet begins: the oldest command above `heard` that was either never
 * sent or is among the newest twelve. It is the list's length when there is nothing to send.
 */
export function firstCommandToSend(held: readonly Pick<Numbered, 'sequence'>[], heard: number, sent: number): number {
  for (let position = 0; position < held.length; position++) {
    const { sequence } = held[position];
    if (sequence > heard && (sequence > sent || position >= held.length - NET_COMMAND_REDUNDANCY)) return position;
  }
  return held.length;
}

/** The commands of the next packet, which ends when full or at the first break in the numbering. */
export function nextPacket<Command extends Numbered>(held: readonly Command[], heard: number, sent: number): Command[] {
  const first = firstCommandToSend(held, heard, sent);
  const limit = Math.min(held.length, first + NET_MAX_PACKET_COMMANDS);
  let end = first;
  while (end < limit && (end === first || follows(held[end - 1], held[end]))) end++;
  return held.slice(first, end);
}

function follows(earlier: Numbered, later: Numbered): boolean {
  return later.sequence === earlier.sequence + 1 && later.tick === earlier.tick + 1;
}
