/** As in "3.2 MB". */
export function formatBytes(bytes: number): string {
  const [size, unit] = bytes >= 1e9 ? [bytes / 1e9, 'GB'] : bytes >= 1e6 ? [bytes / 1e6, 'MB'] : [bytes / 1e3, 'kB'];
  return `${size.toFixed(size < 10 ? 1 : 0)} ${unit}`;
}

/** As in "20 s" or "40 min". */
export function formatLength(seconds: number): string {
  const [length, unit] =
    seconds >= 3600 ? [seconds / 3600, 'h'] : seconds >= 120 ? [seconds / 60, 'min'] : [seconds, 's'];
  return `${Number(length.toFixed(1))} ${unit}`;
}
