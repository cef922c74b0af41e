/** Arithmetic over signals, such as `abs(route.crossTrackM) > 0.3`. It is parsed and walked, and never run as code. */
import jsep from 'jsep';
import { InputError, messageOf } from '../errors.ts';
import { applyAtan2, atan, cos, exp, log, Operand, pow, sin, tan } from '../math/elementary.ts';
import { clamp, DEGREE, hypot } from '../math/scalar.ts';
import { didYouMeanOneOf } from '../suggest.ts';

/** Short enough that no nesting can exhaust the stack. */
export const MAX_EXPRESSION_LENGTH = 1000;

/** NaN stands for "no value", in and out. True is 1 and false is 0. */
export type Evaluate = (row: ArrayLike<number>) => number;

export interface Expression {
  /** The signals that it reads, each once. */
  readonly names: readonly string[];
  /** Its value on a row, given the place of each name there. A name whose place is -1 has no value. */
  bind(placeOf: (name: string) => number): Evaluate;
}

export type Operation = (a: number, b: number, c: number) => number;

/** A function of the rows so far. Each place that calls it begins with a memory of its own, and sees every row once. */
export interface WithMemory {
  readonly length: number;
  begin(): Operation;
}

type Callable = Readonly<Record<string, Operation | WithMemory>>;

/** Values are compared as they are stored, in single precision, so a live run and its saved columns agree. */
function comparison(holds: (a: number, b: number) => boolean): Operation {
  return (a, b) => (Number.isNaN(a) || Number.isNaN(b) ? NaN : Number(holds(Math.fround(a), Math.fround(b))));
}

const COMPARISONS: Readonly<Record<string, Operation>> = {
  '<': comparison((a, b) => a < b),
  '<=': comparison((a, b) => a <= b),
  '>': comparison((a, b) => a > b),
  '>=': comparison((a, b) => a >= b),
  '==': comparison((a, b) => a === b),
  '!=': comparison((a, b) => a !== b),
};

/** A whole power is multiplied out, which is exact and takes a negative base. */
function power(base: number, exponent: number): number {
  if (Number.isNaN(base + exponent)) return NaN;
  if (!Number.isInteger(exponent) || Math.abs(exponent) > 64) return base < 0 ? NaN : pow(base, exponent);
  let product = 1;
  for (let i = Math.abs(exponent); i > 0; i--) product *= base;
  return exponent < 0 ? 1 / product : product;
}

const BINARY: Readonly<Record<string, Operation>> = {
  ...COMPARISONS,
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '**': power,
  // One side may settle these where the other has no value.
  '&&': (a, b) => (a === 0 || b === 0 ? 0 : a && b ? 1 : NaN),
  '||': (a, b) => (a || b ? 1 : a === 0 && b === 0 ? 0 : NaN),
};

const UNARY: Readonly<Record<string, Operation>> = {
  '-': (a) => -a,
  '+': (a) => a,
  '!': (a) => (Number.isNaN(a) ? NaN : Number(a === 0)),
};

const [rise, run] = [new Operand(), new Operand()];

/** Each takes as many values as it declares. */
export const FUNCTIONS: Readonly<Record<string, Operation>> = {
  ...{ abs: Math.abs, sign: Math.sign, sqrt: Math.sqrt, floor: Math.floor, ceil: Math.ceil, round: Math.round },
  ...{ min: Math.min, max: Math.max, clamp, hypot, pow: power, exp, log, sin, cos, tan, atan },
  atan2: (y, x) => {
    [rise.value, run.value] = [y, x];
    return applyAtan2(rise, run).value;
  },
  deg: (radians) => radians / DEGREE,
  rad: (degrees) => degrees * DEGREE,
  wrap: (radians) => radians - 2 * Math.PI * Math.round(radians / (2 * Math.PI)),
};

const INSTEAD: Readonly<Record<string, string>> = { '^': '**', '&': '&&', '|': '||', '===': '==', '!==': '!=' };

const choose: Operation = (test, yes, no) => (Number.isNaN(test) ? NaN : test ? yes : no);

/** A constant, a signal's name, or an operation on other terms. */
type Term = number | string | { readonly operation: Operation | WithMemory; readonly operands: readonly Term[] };

/** Throws an InputError that says what is wrong with the text. */
export function compileExpression(text: string, functions: Callable = FUNCTIONS): Expression {
  const root = termOf(parse(text), functions);
  return { names: [...new Set(namesIn(root))], bind: (placeOf) => bind(root, placeOf) };
}

/** Its value on each row of saved columns. A name with no column has no value. */
export function evaluateColumns(
  { names, bind }: Expression,
  columnOf: (name: string) => ArrayLike<number> | undefined,
  length: number,
): Float64Array {
  const columns = names.map(columnOf);
  const evaluate = bind((name) => names.indexOf(name));
  const row = new Float64Array(names.length);
  return new Float64Array(length).map((_, at) => {
    for (let i = 0; i < row.length; i++) row[i] = columns[i]?.[at] ?? NaN;
    return evaluate(row);
  });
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
  const operation = ('begin' in term.operation ? term.operation.begin() : term.operation) as (
    ...values: number[]
  ) => number;
  const [a, b, c] = term.operands.map((operand) => bind(operand, placeOf));
  if (c) return (row) => operation(a(row), b(row), c(row));
  return b ? (row) => operation(a(row), b(row)) : (row) => operation(a(row));
}

function refuse(message: string): never {
  throw new InputError(message);
}
