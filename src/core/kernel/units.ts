/** A name ends in its unit. Longer endings come first. */
// prettier-ignore
const UNITS = Object.entries({
  RadPerS: 'rad/s', DegPerS: 'deg/s', Percent: '%', Mps2: 'm/s²', Mps: 'm/s', Rad: 'rad', Deg: 'deg', Rpm: 'rpm',
  Bar: 'bar', Steps: 'steps', Nm: 'N·m', Kg: 'kg', M2: 'm²', M: 'm', N: 'N', J: 'J', W: 'W', S: 's',
});

/** The unit with which a name such as `crossTrackM` or `cross_track_m` ends, or nothing. */
export function unitOfName(key: string): string {
  const name = key.replace(/(\.[xyz]|\[\d+\])$/, '').replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
  return UNITS.find(([ending]) => name.endsWith(ending) && /[a-z\d]$/.test(name.slice(0, -ending.length)))?.[1] ?? '';
}
