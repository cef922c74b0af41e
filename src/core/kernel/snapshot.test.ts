import { expect, it } from 'vitest';
import { Ring } from './ring.ts';
import { Sections } from './snapshot.ts';

const part = (state, more = {}) => ({ id: 'part', version: 1, role: 'physical', state, ...more });
const hashOf = (...parts) => new Sections(parts).hash(false);

it.each([
  ['another field', [part({ a: 1, b: 2, c: 0 })]],
  ['its fields in another order', [part({ b: 2, a: 1 })]],
  ['another version', [part({ a: 1, b: 2 }, { version: 2 })]],
  ['another id', [part({ a: 1, b: 2 }, { id: 'other' })]],
  ['a second part', [part({ a: 1, b: 2 }), part({}, { id: 'other' })]],
])('a snapshot does not fit a part with %s, and changes nothing', (_, parts) => {
  const before = structuredClone(parts);
  const snapshot = new Sections([part({ a: 3, b: 4 })]).save();
  expect(() => new Sections(parts).load(snapshot)).toThrow('other parts');
  expect(parts).toEqual(before);
});

it('nor one whose queue holds other items, even while it is empty', () => {
  const queueOf = (item) => new Sections([part({ queue: new Ring(() => ({ ...item })) })]);
  expect([{ a: 0 }, { b: 0 }].map((item) => queueOf(item).fit(queueOf({ a: 0 }).save()))).toEqual([true, false]);
});

it('a hash stands when fields are reordered, or an unused one or an account is added', () => {
  const hash = hashOf(part({ a: 1, b: 2 }));
  expect(hashOf(part({ b: 2, unused: 0, a: 1 }), part({ c: 5 }, { id: 'sums', role: 'account' }))).toBe(hash);
  const others = [
    { a: 2, b: 1 },
    { a: 1, b: 2 + 2 ** -51 },
    { a: 1, c: 2 },
    { a: 1, b: [2] },
    { a: 1, b: NaN },
  ];
  expect(new Set([hash, ...others.map((state) => hashOf(part(state)))]).size).toBe(6);
});
