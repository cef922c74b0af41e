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
