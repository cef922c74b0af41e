/** Every buffer that a client can fill, and what happens when it does. */
export const LIMITS = {
  /** A longer message gets a status error. */
  messageBytes: 2 ** 20,
  /** A longer one is not even received: the connection is closed. */
  frameBytes: 16 * 2 ** 20,
  /** From all clients together, in real time. For the rest of that second, each topic's newest passes so often. */
  commandsPerSecond: 5000,
  floodGapMs: 4,
  /** Reports for a client with this much unread are dropped. */
  backlogBytes: 4 * 2 ** 20,
  /** Replies are never dropped, so at this much unread the connection is. */
  hopelessBacklogBytes: 32 * 2 ** 20,
  /** A further one takes the place of a client that has answered no ping for so long, or else is refused. */
  clients: 32,
  unresponsiveMs: 3000,
  /** Topics of the clients' own. Further ones are refused. */
  otherTopics: 1000,
  topicCharacters: 255,
  subscriptionsPerTopic: 100,
  /** Further service calls fail at once. */
  waitingCalls: 50_000,
  /** Commands queued behind step calls that are still running. Further ones are dropped. */
  waitingCommands: 200_000,
  stepsPerCall: 1_000_000,
} as const;
