/** Sweeps in the store: the plan, what its variants are made from, and a result for each that has run. */
import { countVariants } from '../../../core/analysis/sweep-plan.ts';
import { rowOf, type SweepRow, type VariantResult } from '../../../core/analysis/sweep-table.ts';
import { InputError } from '../../../core/errors.ts';
import { sweepName, type SweepInfo } from '../../../protocol/sweep.ts';
import { upgradeSetup } from '../../../core/run/upgrade.ts';
import { Spool, unspool } from '../../logs/spool.ts';
import { tapeOf, type LogTape } from '../../logs/tape.ts';
import type { Connection } from '../../store/connection.ts';
import { digest, fromText, toText } from '../../store/serialize.ts';
import type { Store } from '../../store/store.ts';
import { sweepIdOf, type KeptSweep, type Sweep, type SweepPlan } from './sweep.ts';

const PAGE_ROWS = 100;
const EARLIER = ' (earlier results)';

/** Wording and the time that a program took may differ between two results of the same run. This may not. */
function outcomeOf(result: VariantResult): string | null {
  return 'stateHash' in result ? digest([result.status, result.stateHash, result.measures ?? {}]) : null;
}

export function listSweeps({ db }: Store): SweepInfo[] {
  const sql = 'SELECT id FROM sweeps ORDER BY created_at DESC';
  return db.reading(() => db.all<{ id: string }>(sql).map(({ id }) => new SavedSweep(db, id).info()));
}

/** By its id, or a unique start of that. */
export function findSweep({ db }: Store, reference: string): SavedSweep {
  const found = db.all<{ id: string }>('SELECT id FROM sweeps WHERE instr(id, ?) = 1 LIMIT 2', reference || null);
  if (found.length === 1) return new SavedSweep(db, found[0].id);
  const problem = found.length === 0 ? 'There is no sweep' : 'Several sweeps begin with';
  throw new InputError(`${problem} "${reference}". "furrow sweeps" lists them.`);
}

/** If the same sweep is there already, it keeps its results, its name and its date. */
export function saveSweep({ db }: Store, sweep: KeptSweep): SavedSweep {
  const { bases, ...plan } = sweep;
  const id = sweepIdOf(sweep);
  const source = Buffer.from(
    toText(bases.map((base) => (typeof base === 'string' ? base : { ...base, tape: held(base.tape) }))),
  );
  const sql = 'INSERT INTO sweeps VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING';
  db.run(sql, id, plan.name, new Date().toISOString(), toText(plan), source);
  // The same program may lie elsewhere by now. An imported sweep says nothing of where.
  if (bases.some((base) => typeof base === 'object' && base.setup.programFolder !== undefined)) {
    db.run('UPDATE sweeps SET source = ? WHERE id = ?', source, id);
  }
  return new SavedSweep(db, id);
}

/** With its blocks in memory, so that it can be written as text. */
function held(tape: LogTape | Float64Array | null): typeof tape {
  return !tape || tape instanceof Float64Array ? tape : { count: tape.count, blocks: tape.blocks.map(unspool) };
}

/** With its blocks on disk again, so that no worker has a copy. */
function spooled(tape: LogTape | Float64Array): LogTape {
  if (tape instanceof Float64Array) return tapeOf([tape]);
  const spool = new Spool();
  return { count: tape.count, blocks: tape.blocks.map((block) => spool.put(unspool(block))) };
}

export class SavedSweep {
  readonly id: string;
  readonly plan: SweepPlan;
  readonly #db: Connection;

  constructor(db: Connection, id: string) {
    this.#db = db;
    this.id = id;
    this.plan = fromText(db.value<string>('SELECT plan FROM sweeps WHERE id = ?', id)!);
  }

  info(): SweepInfo {
    const { id, plan } = this;
    return {
      id,
      name: this.#db.value<string>('SELECT name FROM sweeps WHERE id = ?', id)!,
      createdAt: this.#db.value<string>('SELECT created_at FROM sweeps WHERE id = ?', id)!,
      axes: plan.axes,
      done: this.#db.value<number>('SELECT count(*) FROM sweep_results WHERE sweep_id = ?', id)!,
      total: countVariants(plan.axes),
    };
  }

  rename(name: string): void {
    const { data } = sweepName.safeParse(name);
    if (data === undefined) throw new InputError(`Give the sweep a name of 1 to ${sweepName.maxLength} characters.`);
    this.#db.run('UPDATE sweeps SET name = ? WHERE id = ?', data, this.id);
  }

  /** As it was saved, which is what its id is a digest of. */
  original(): KeptSweep {
    const source = this.#db.value<Buffer>('SELECT source FROM sweeps WHERE id = ?', this.id)!;
    return { ...this.plan, bases: fromText(source.toString()) };
  }

  /** Ready to be run. */
  load(): Sweep {
    const bases = this.original().bases.map((base) =>
      typeof base === 'string' ? base : { setup: upgradeSetup(base.setup), tape: base.tape && spooled(base.tape) },
    );
    return { ...this.plan, bases };
  }

  /** Those of `variants` that have no result. */
  missing(variants: readonly number[]): number[] {
    const rows = this.#db.all<{ variant: number }>('SELECT variant FROM sweep_results WHERE sweep_id = ?', this.id);
    const done = new Set(rows.map(({ variant }) => variant));
    return variants.filter((variant) => !done.has(variant));
  }

  result(variant: number): VariantResult | null {
    const sql = 'SELECT result FROM sweep_results WHERE sweep_id = ? AND variant = ?';
    return fromText(this.#db.value<string>(sql, this.id, variant) ?? 'null');
  }

  /** In order of variant, read a page at a time. With `only`, the others are passed over. */
  *results(only?: readonly number[]): Generator<[variant: number, result: VariantResult]> {
    const wanted = only && new Set(only);
    const sql =
      'SELECT variant, result FROM sweep_results WHERE sweep_id = ? AND variant BETWEEN ? AND ? ORDER BY variant';
    for (let first = 0; first < countVariants(this.plan.axes); first += PAGE_ROWS) {
      const page = this.#db.all<{ variant: number; result: string }>(sql, this.id, first, first + PAGE_ROWS - 1);
      for (const { variant, result } of page) if (wanted?.has(variant) ?? true) yield [variant, fromText(result)];
    }
  }

  rows(only?: readonly number[], extra?: readonly string[]): SweepRow[] {
    return Array.from(this.results(only), ([variant, result]) => rowOf(this.plan.axes, variant, result, extra));
  }

  put(variant: number, result: VariantResult): void {
    this.#db.run('INSERT OR REPLACE INTO sweep_results VALUES (?, ?, ?)', this.id, variant, toText(result));
  }

  /** Whether a variant has a result already, and came out differently then. */
  contradicts(variant: number, result: VariantResult): boolean {
    const known = this.result(variant);
    return known !== null && outcomeOf(known) !== outcomeOf(result);
  }

  /**
   * Copies the sweep with all its results, and returns the copy. The sweep itself then forgets the `stale` variants,
   * so that results of two builds, or of a program that does not repeat itself, never share a table.
   */
  setAside(stale: readonly number[]): SweepInfo {
    const db = this.#db;
    return db.transaction(() => {
      const now = new Date().toISOString();
      const copy = digest([this.id, now, stale]);
      const name = `${this.info().name.slice(0, sweepName.maxLength! - EARLIER.length)}${EARLIER}`;
      db.run('INSERT INTO sweeps SELECT ?, ?, created_at, plan, source FROM sweeps WHERE id = ?', copy, name, this.id);
      db.run(
        'INSERT INTO sweep_results SELECT ?, variant, result FROM sweep_results WHERE sweep_id = ?',
        copy,
        this.id,
      );
      const sql = 'DELETE FROM sweep_results WHERE sweep_id = ? AND variant IN (SELECT value FROM json_each(?))';
      db.run(sql, this.id, JSON.stringify(stale));
      db.run('UPDATE sweeps SET created_at = ? WHERE id = ?', now, this.id);
      return new SavedSweep(db, copy).info();
    });
  }

  delete(): void {
    this.#db.run('DELETE FROM sweeps WHERE id = ?', this.id);
    this.#db.script('PRAGMA incremental_vacuum');
  }
}
