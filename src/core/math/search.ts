/** How many of the ascending `values` are at most `limit`. */
export function countAtOrBelow(values: ArrayLike<number>, limit: number): number {
  let low = 0;
  for (let high = values.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (values[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
