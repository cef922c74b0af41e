/** Every buffer that a client can fill, and what happens when it does. */
export const LIMITS = {
  /** A longer message gets a status error. */
  messageBytes: 2 ** 20,
  /** A longer one is not even received: the connection is closed. */
  frameBytes: 16 * 2 ** 20,
  /** From all clients together, in real time. Further ones are dropped until the second is over. */
  commandsPerSecond: 5000,
  /** Reports for a client with this much unread are dropped. */
  backlogBytes: 4 * 2 ** 20,
  /** Replies are never dropped, so at this much unread the connection is. */
  hopelessBacklogBytes: 32 * 2 ** 20,
  clients: 32,
  subscriptionsPerTopic: 100,
  /** Further service calls fail at once. */
  waitingCalls: 50_000,
  /** Commands queued behind step calls that are still running. Further ones are dropped. */
  waitingCommands: 200_000,
  stepsPerCall: 1_000_000,
} as const;
