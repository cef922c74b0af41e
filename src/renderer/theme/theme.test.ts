import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';

const [light, dark] = readFileSync(new URL('theme.css', import.meta.url), 'utf8').split('@media');

/** Relative luminance and contrast, as WCAG 2 defines them. */
function luminance(hex: string): number {
  const [r, g, b] = hex.match(/\w\w/g)!.map((byte) => {
    const level = parseInt(byte, 16) / 255;
    return level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4;
  });
  return 0.2126 * r + 0.7152 * g + 0.0722 * b;
}

describe.each(Object.entries({ light, dark }))('the %s theme', (_name, css) => {
  const contrast = (...names: string[]): number => {
    const levels = names.map((name) => luminance(new RegExp(`--${name}: #(\\w{6});`).exec(css)![1]) + 0.05);
    return Math.max(...levels) / Math.min(...levels);
  };

  test.each(['text', 'text-muted', 'accent', 'good', 'warning', 'danger'])('%s is readable on every surface', (ink) => {
    for (const surface of ['canvas', 'surface', 'surface-sunken', 'surface-raised']) {
      expect(contrast(ink, surface), surface).toBeGreaterThanOrEqual(4.5);
    }
  });

  test("values are readable in their run's colour, and labels on a filled button", () => {
    for (let slot = 0; slot < 8; slot++)
      expect(contrast(`series-${slot}`, 'surface'), `${slot}`).toBeGreaterThanOrEqual(4.5);
    expect(contrast('on-accent', 'accent')).toBeGreaterThanOrEqual(4.5);
    expect(contrast('on-accent', 'danger')).toBeGreaterThanOrEqual(4.5);
  });
});
