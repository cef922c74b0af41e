/** ROS messages as rosbridge clients write them. */

const STRING_OR_BARE_WORD = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?Infinity|NaN/gs;

/** JSON, and the bare NaN, Infinity and -Infinity that Python writes. Throws a SyntaxError for anything else. */
export function parseLooseJson(text: string): unknown {
  if (!/Infinity|NaN/.test(text)) return JSON.parse(text);
  // JSON has no NaN, so it goes through as a string that the text cannot already hold.
  const nan = crypto.randomUUID();
  const strict = text.replace(STRING_OR_BARE_WORD, (token) =>
    token[0] === '"' ? token : token === 'NaN' ? `"${nan}"` : ` ${token.replace('Infinity', '1e999')} `,
  );
  return JSON.parse(strict, (_key, value: unknown) => (value === nan ? NaN : value));
}

/** Never in a message of Furrow's own, and JSON leaves it as it is. */
const MARK = '\uf8ff';
const MARKED_WORD = new RegExp(`"${MARK}(-?Infinity|NaN)"`, 'g');

/** JSON as Python writes it, with NaN and the infinities kept. */
export function writeLooseJson(value: unknown): string {
  const mark = (_key: string, each: unknown): unknown =>
    typeof each === 'number' && !Number.isFinite(each) ? MARK + each : each;
  return JSON.stringify(value, mark).replace(MARKED_WORD, '$1');
}
