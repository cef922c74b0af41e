/** One pass over a log, which sorts what it holds into tracks. */
import { InputError, messageOf } from '../../core/errors.ts';
import { isStreamed, type CommandKind, type StreamedKind } from '../../core/ros/commands.ts';
import { isBlank } from '../logs/cells.ts';
import { COLUMNS_STREAM, type LogStream } from '../logs/log.ts';
import { compactRow, KEPT_WIDTH } from '../logs/message-rows.ts';
import type { Entry, Reader } from '../logs/read.ts';
import { decodeRow, Tally } from '../logs/scenario.ts';
import { commandOf, reportOf, rooted } from '../logs/streams.ts';
import {
  exportedKey,
  field,
  KNOWN_CHANNELS,
  LATITUDE,
  LONGITUDE,
  numericPaths,
  readsOf,
  type Read,
} from './channels.ts';
import { columnNamed, formulaOf, mappingByHeading, signalKeyOf, type Formula, type Mapping } from './mapping.ts';
import type { Spool } from '../logs/spool.ts';
import { Track } from '../logs/track.ts';

/** A CSV file's other columns become signals, up to this many. */
export const MAX_OWN_SIGNALS = 200;
const MAX_FORMULAS = 1000;

/** The samples that one stream has of a channel, or of a field that a formula names. */
export interface Source {
  readonly stream: string;
  readonly track: Track;
  /** The lowest is preferred. */
  readonly rank: number;
  readonly holds: boolean;
}

/** The values of a row in a subsystem's track of commands. */
export const Sent = { cmd: 0, enable: 1, stampNs: 2 } as const;

type Listener = (entry: Entry) => void;

export class Gatherer implements Reader {
  /** By the channel's key. */
  readonly offers = new Map<string, Source[]>();
  /** By the name that a formula knows it by. */
  readonly named = new Map<string, Source>();
  readonly commands = new Map<StreamedKind, Track>();
  /** Every command and request, as `compactRow` has it. */
  readonly tape: Track;
  /** Every column, or every numeric field of each stream's first message. */
  readonly fields: string[] = [];
  readonly namespaces = new Set<string>();
  readonly troubles = new Tally();
  /** By heading: the cells that are neither blank nor values, and the first of them. */
  readonly unread = new Map<string, { count: number; cell: string; track: Track }>();
  mapping: Mapping = {};
  formulas: Formula[] = [];
  headings: readonly string[] = [];
  readonly #spool: Spool;
  readonly #namespace: string | undefined;
  readonly #mappingFor: (headings: readonly string[]) => Mapping;
  #isMapped = false;

  constructor(spool: Spool, namespace: string | undefined, mappingFor: (headings: readonly string[]) => Mapping) {
    this.#spool = spool;
    this.#namespace = namespace && rooted(namespace);
    this.#mappingFor = mappingFor;
    this.tape = new Track(spool, KEPT_WIDTH);
  }

  /** A column that is a measurement is not also a command, whatever its heading. */
  readonly claimColumns = (headings: readonly string[]): string[] => {
    this.#map(headings);
    const measured = this.formulas.filter(({ channel: { key } }) => KNOWN_CHANNELS.has(key) && !key.includes('Cmd'));
    return measured.flatMap(({ expression }) => expression.names.flatMap((name) => columnNamed(name, headings) ?? []));
  };

  listen(stream: LogStream): Listener | undefined {
    if (!this.#isMapped) this.#map([]);
    if (stream.name === COLUMNS_STREAM) return this.#columns();
    const command = commandOf(stream);
    const known = command ?? reportOf(stream);
    // The IMU and the GPS lie under the vehicle's namespace too, but any sensor may be named so.
    const namespace = /\/(imu|gps)\//.test(stream.name) ? undefined : known?.namespace;
    const isOurs = namespace === undefined || namespace === (this.#namespace ?? namespace);
    const send = command && isOurs ? this.#commands(stream, command.kind) : undefined;
    let keep: Listener | undefined | null = null;
    return (entry) => {
      if (keep === null) {
        if (namespace !== undefined && isOurs) this.namespaces.add(namespace);
        keep = this.#open(stream, entry, isOurs);
      }
      send?.(entry);
      keep?.(entry);
    };
  }

  #map(headings: readonly string[]): void {
    [this.headings, this.mapping, this.#isMapped] = [headings, this.#mappingFor(headings), true];
    const given = Object.entries({ ...mappingByHeading(headings), ...this.mapping }).filter(([, text]) => text !== '');
    if (given.length > MAX_FORMULAS) throw new InputError(`A log may give ${MAX_FORMULAS} signals. Export fewer.`);
    this.formulas = given.map(([key, text]) => formulaOf(key, text, headings));
  }

  #columns(): Listener {
    const { headings } = this;
    this.fields.push(...headings.filter(Boolean));
    const wanted = this.formulas.flatMap(({ expression }) =>
      expression.names.map((name) => columnNamed(name, headings)),
    );
    const others = new Map<string, string>();
    for (const heading of headings.filter((each) => each && !wanted.includes(each))) {
      if (others.size === MAX_OWN_SIGNALS) break;
      let key = signalKeyOf(heading);
      for (let count = 2; others.has(key); count++) key = `${signalKeyOf(heading).slice(0, 140)}_${count}`;
      others.set(key, heading);
    }
    for (const [key, heading] of others) {
      if (
        !/^log(_\d+)?$/.test(key) &&
        key !== 'log.step' &&
        !(key in this.mapping) &&
        !this.formulas.some(({ channel }) => channel.key === key)
      )
        this.formulas.push({ ...formulaOf(key, heading, headings), isUnasked: true });
    }
    // In Furrow's own export an empty cell has no value. In other files it has no new one.
    const empty = headings[0] === 'step' && Object.keys(mappingByHeading(headings)).length > 0 ? NaN : undefined;
    // A receiver with no fix writes zero for both, which is a place in the Atlantic.
    const fix = this.formulas
      .filter(({ channel: { key } }) => key === LATITUDE || key === LONGITUDE)
      .flatMap(({ expression }) => expression.names.flatMap((name) => columnNamed(name, headings) ?? []));
    const reads = new Map<string, [Read, Track]>();
    for (const { channel, expression } of this.formulas) {
      for (const name of expression.names) {
        const heading = columnNamed(name, headings);
        if (heading === undefined || reads.has(name)) continue;
        const source = this.#source('the file', 0, channel.key.includes('Cmd'));
        this.named.set(name, source);
        const read: Read = (cells) => {
          const cell = cells[heading] ?? empty;
          const value = cellValue(cell, channel.states);
          if (value === undefined && typeof cell === 'string') this.#noteUnread(heading, cell, source.track);
          return value;
        };
        const readFix: Read = (cells) => (fix.every((each) => cells[each] === 0) ? NaN : read(cells));
        reads.set(name, [fix.includes(heading) ? readFix : read, source.track]);
      }
    }
    return this.#keeping(COLUMNS_STREAM, [...reads.values()]);
  }

  #noteUnread(heading: string, cell: string, track: Track): void {
    if (isBlank(cell)) return;
    const unread = this.unread.get(heading) ?? { count: 0, cell, track };
    if (unread.count++ === 0) this.unread.set(heading, unread);
  }

  /** The first message shows which fields a stream has. */
  #open(stream: LogStream, first: Entry, isOurs: boolean): Listener | undefined {
    const reads: [Read, Track][] = [];
    const holds = commandOf(stream) !== undefined;
    const offer = (key: string, read: Read, rank: number): void => {
      const source = this.#source(stream.name, rank, holds);
      this.offers.set(key, [...(this.offers.get(key) ?? []), source]);
      reads.push([read, source.track]);
    };
    const usual = isOurs ? readsOf(stream) : undefined;
    const isFar = this.#namespace !== undefined && !rooted(stream.name).startsWith(this.#namespace);
    for (const [key, read] of Object.entries(usual?.reads ?? {})) offer(key, read, usual!.rank + (isFar ? 0.5 : 0));
    for (const path of this.headings.length > 0 ? [] : numericPaths(first.fields())) {
      const key = exportedKey(stream, path);
      if (key !== undefined && this.offers.size < MAX_FORMULAS) offer(key, field(path), -1);
      if (this.fields.length < 20 * MAX_FORMULAS) this.fields.push(`${stream.name}.${path}`);
    }
    for (const name of new Set(this.formulas.flatMap(({ expression }) => expression.names))) {
      if (!name.startsWith(`${stream.name}.`) || this.named.has(name)) continue;
      const source = this.#source(stream.name, 0, holds);
      this.named.set(name, source);
      reads.push([field(name.slice(stream.name.length + 1)), source.track]);
    }
    return reads.length > 0 ? this.#keeping(stream.name, reads) : undefined;
  }

  #keeping(name: string, reads: readonly (readonly [Read, Track])[]): Listener {
    return (entry) => {
      let message;
      try {
        message = entry.message();
      } catch (error) {
        if (error instanceof InputError) throw error;
        return this.troubles.add(`${name}: A message cannot be decoded. ${messageOf(error)} It is left out.`);
      }
      for (let i = 0; i < reads.length; i++) {
        const value = reads[i][0](message);
        if (value !== undefined) reads[i][1].add(entry.timeNs, value);
      }
    };
  }

  #commands({ name }: LogStream, kind: CommandKind): Listener {
    const [kept, sent] = [new Float32Array(KEPT_WIDTH), new Float64Array(3)];
    const note = (why: string): void => this.troubles.add(`${name}: ${why}`);
    return (entry) => {
      const row = decodeRow(kind, entry, note);
      if (!row) return;
      compactRow(row, kept.fill(0), 0);
      this.tape.addRow(entry.timeNs, kept);
      if (!isStreamed(kind)) return;
      const { cmd, enable } = entry.fields();
      sent[Sent.cmd] = Number(cmd);
      sent[Sent.enable] = Number(Boolean(enable));
      sent[Sent.stampNs] = entry.stampNs();
      if (!this.commands.has(kind)) this.commands.set(kind, new Track(this.#spool, sent.length));
      this.commands.get(kind)!.addRow(entry.timeNs, sent);
    };
  }

  #source(stream: string, rank: number, holds: boolean): Source {
    return { stream, rank, holds, track: new Track(this.#spool) };
  }
}

/** A state may be given by its name, as Furrow's own export does. */
function cellValue(cell: unknown, states: readonly string[] = []): number | undefined {
  if (typeof cell !== 'string') return cell as number | undefined;
  const state = states.findIndex((name) => name.toLowerCase() === cell.toLowerCase());
  return state < 0 ? undefined : state;
}
