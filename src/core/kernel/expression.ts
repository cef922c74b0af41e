/** Arithmetic over signals, such as `abs(route.crossTrackM) > 0.3`. It is parsed and walked, and never run as code. */
import jsep from 'jsep';
import { InputError, messageOf } from '../errors.ts';
import { didYouMeanOneOf } from '../suggest.ts';
import { BINARY, choose, FUNCTIONS, loopOf, UNARY, type Loop, type Operation } from './operations.ts';

/** Short enough that no nesting can exhaust the stack. */
export const MAX_EXPRESSION_LENGTH = 1000;

/** NaN stands for "no value", in and out. True is 1 and false is 0. */
export type Evaluate = (row: ArrayLike<number>) => number;

export interface Expression {
  /** The signals that it reads, each once. */
  readonly names: readonly string[];
  /** Its value on a row, given the place of each name there. A name whose place is -1 has no value. */
  bind(placeOf: (name: string) => number): Evaluate;
  /** The same for BLOCK_ROWS at a time, which is several times faster, given the column of each name. */
  bindColumns(columnOf: (name: string) => Float64Array): Column;
}

/** Columns of this many rows stay in the processor's nearest cache. A power of two would crowd them into one corner of it. */
export const BLOCK_ROWS = 120;

/** An expression's values on a block of rows. `fill` works them out from what its names' columns now hold. */
export interface Column {
  readonly values: Float64Array;
  readonly fill: Loop;
}

/** A function of the rows so far. Each place that calls it begins with a memory of its own, and sees every row once. */
export interface WithMemory {
  readonly length: number;
  begin(): Operation;
}

type Callable = Readonly<Record<string, Operation | WithMemory>>;

const INSTEAD: Readonly<Record<string, string>> = { '^': '**', '&': '&&', '|': '||', '===': '==', '!==': '!=' };

/** A constant, a signal's name, or an operation on other terms. */
type Term = number | string | { readonly operation: Operation | WithMemory; readonly operands: readonly Term[] };

/** Throws an InputError that says what is wrong with the text. */
export function compileExpression(text: string, functions: Callable = FUNCTIONS): Expression {
  const root = termOf(parse(text), functions);
  return {
    names: [...new Set(namesIn(root))],
    bind: (placeOf) => bind(root, placeOf),
    bindColumns(columnOf) {
      const loops: Loop[] = [];
      const values = columnFor(root, columnOf, loops);
      return { values, fill: (count) => loops.forEach((loop) => loop(count)) };
    },
  };
}

/** Its value on each row of saved columns. A name with no column has no value. */
export function evaluateColumns(
  { names, bindColumns }: Expression,
  columnOf: (name: string) => ArrayLike<number> | undefined,
  length: number,
): Float64Array {
  const sources = names.map(columnOf);
  const blocks = names.map(() => new Float64Array(BLOCK_ROWS));
  const { values, fill } = bindColumns((name) => blocks[names.indexOf(name)]);
  const all = new Float64Array(length);
  for (let first = 0; first < length; first += BLOCK_ROWS) {
    const count = Math.min(BLOCK_ROWS, length - first);
    blocks.forEach((block, at) => {
      for (let i = 0; i < count; i++) block[i] = sources[at]?.[first + i] ?? NaN;
    });
    fill(count);
    all.set(values.subarray(0, count), first);
  }
  return all;
}

function parse(text: string): jsep.Expression {
  if (text.trim() === '') refuse('The expression is empty. Name a signal, such as vehicle.speedMps.');
  if (text.length > MAX_EXPRESSION_LENGTH) refuse(`An expression has at most ${MAX_EXPRESSION_LENGTH} characters.`);
  try {
    return jsep(text);
  } catch (error) {
    const advice = /(^|[^<>=!])=($|[^=])/.test(text) ? ' To compare, write ==.' : '';
    return refuse(`${messageOf(error)} of "${text}".${advice}`);
  }
}

function termOf(parsed: jsep.Expression, functions: Callable): Term {
  const node = parsed as jsep.CoreExpression;
  const inner = (part: jsep.Expression): Term => termOf(part, functions);
  switch (node.type) {
    case 'Literal':
      // In quotes, a name may hold any character.
      return typeof node.value === 'string' ? node.value : Number(node.value ?? NaN);
    case 'Identifier':
      return node.name === 'pi' ? Math.PI : node.name;
    case 'MemberExpression':
      return nameOf(node);
    case 'UnaryExpression':
      return { operation: operatorOf(UNARY, node.operator), operands: [inner(node.argument)] };
    case 'BinaryExpression':
      return binaryOf(node, [node.left, node.right].map(inner));
    case 'ConditionalExpression':
      return { operation: choose, operands: [node.test, node.consequent, node.alternate].map(inner) };
    case 'CallExpression':
      return callOf(nameOf(node.callee), node.arguments.map(inner), functions);
    default:
      return refuse('This is not one value. Join its parts with an operator, such as +, && or ||.');
  }
}

function binaryOf({ operator, left }: jsep.BinaryExpression, operands: Term[]): Term {
  const orders = (each: unknown): boolean => /^[<>]=?$/.test(String(each));
  if (orders(operator) && orders(left.operator)) refuse('Comparisons do not chain. Write a < b && b < c.');
  // The parser would take it as (-a) ** b, and a reader as -(a ** b).
  if (operator === '**' && left.type === 'UnaryExpression') refuse('Write -(a ** b), or pow(-a, b).');
  return { operation: operatorOf(BINARY, operator), operands };
}

function operatorOf(table: typeof BINARY, operator: string): Operation {
  const advice = INSTEAD[operator] ? `Write ${INSTEAD[operator]}.` : `Use one of ${Object.keys(table).join(' ')}.`;
  return table[operator] ?? refuse(`There is no operator ${operator}. ${advice}`);
}

function callOf(name: string, operands: Term[], functions: Callable): Term {
  if (!Object.hasOwn(functions, name)) {
    refuse(`There is no function "${name}". ${didYouMeanOneOf(name, Object.keys(functions))}`);
  }
  const operation = functions[name];
  if (['min', 'max', 'hypot'].includes(name) && operands.length > 2) {
    return operands.reduce((a, b) => ({ operation, operands: [a, b] }));
  }
  if (operands.length === operation.length) return { operation, operands };
  return refuse(
    `${name} takes ${operation.length} ${operation.length > 1 ? 'values' : 'value'}, not ${operands.length}.`,
  );
}

function nameOf(parsed: jsep.Expression): string {
  const node = parsed as jsep.CoreExpression;
  if (node.type === 'Identifier') return node.name;
  if (node.type === 'MemberExpression' && !node.computed) return `${nameOf(node.object)}.${nameOf(node.property)}`;
  if (node.type === 'MemberExpression' && typeof node.property.value === 'number') {
    return `${nameOf(node.object)}[${node.property.value}]`;
  }
  return refuse('A name is words joined by dots. Put any other in quotes, as in "speed (km/h)".');
}

function namesIn(term: Term): string[] {
  return typeof term === 'object' ? term.operands.flatMap(namesIn) : typeof term === 'string' ? [term] : [];
}

function bind(term: Term, placeOf: (name: string) => number): Evaluate {
  if (typeof term === 'number') return () => term;
  if (typeof term === 'string') {
    const place = placeOf(term);
    return place < 0 ? () => NaN : (row) => row[place];
  }
  const operation = begun(term.operation) as (...values: number[]) => number;
  const [a, b, c] = term.operands.map((operand) => bind(operand, placeOf));
  if (c) return (row) => operation(a(row), b(row), c(row));
  return b ? (row) => operation(a(row), b(row)) : (row) => operation(a(row));
}

/** Adds to `loops` those that fill it, operands first. */
function columnFor(term: Term, columnOf: (name: string) => Float64Array, loops: Loop[]): Float64Array {
  if (typeof term === 'string') return columnOf(term);
  const values = new Float64Array(BLOCK_ROWS);
  if (typeof term === 'number') return values.fill(term);
  const operands = term.operands.map((operand) => columnFor(operand, columnOf, loops));
  loops.push(loopOf(begun(term.operation), values, operands));
  return values;
}

function begun(operation: Operation | WithMemory): Operation {
  return 'begin' in operation ? operation.begin() : operation;
}

function refuse(message: string): never {
  throw new InputError(message);
}
