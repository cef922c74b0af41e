/** A part of the window, traced into SVG: its plots, its coloured boxes and its text, each where it lies on screen. */
import { element } from '../charts/picture.ts';

const MARGIN_PX = 10;
const CAPTION_LINE_PX = 17;
/** Of the elements that have a background, only these are drawn. */
const FILLED = '[data-ink]';
/** Controls are no part of a figure. A select stays, as the title of what it chose. */
const LEFT_OUT = '.button:not(.select), .lucide';

/** The first line of the caption is the title. Parts that are scrolled out of sight are included. */
export function traceFigure(figure: HTMLElement, caption: readonly string[]): SVGElement {
  const parts = [...figure.children].flatMap(trace);
  const { left, top, right, bottom } = extentOf(figure);
  const captionPx = MARGIN_PX + caption.length * CAPTION_LINE_PX;
  const lines = caption.map((line, index) => {
    const y = MARGIN_PX + (index + 0.7) * CAPTION_LINE_PX;
    return element('text', { x: 2 * MARGIN_PX, y, 'font-weight': index === 0 ? 600 : 400 }, line);
  });
  const width = Math.ceil(Math.max(right - left, ...caption.map(widthOf)) + 2 * MARGIN_PX);
  const height = Math.ceil(captionPx + bottom - top + MARGIN_PX);
  const body = element('g', { transform: `translate(${MARGIN_PX - left} ${captionPx - top})` });
  body.append(...parts);
  const font = { 'font-family': 'Inter, Helvetica, Arial, sans-serif', 'font-size': 12, fill: 'var(--text)' };
  const root = element('svg', { width, height, ...font });
  root.append(element('rect', { width, height, fill: 'var(--surface)' }), ...lines, body);
  return root;
}

/** Generous, since the viewer's font may be wider than ours. */
function widthOf(text: string): number {
  return 7 * text.length + MARGIN_PX;
}

function extentOf(figure: HTMLElement): Pick<DOMRect, 'left' | 'top' | 'right' | 'bottom'> {
  const boxes = [figure, ...figure.querySelectorAll('table')].map((part) => part.getBoundingClientRect());
  return {
    left: Math.min(...boxes.map(({ left }) => left)),
    top: Math.min(...boxes.map(({ top }) => top)),
    right: Math.max(...boxes.map(({ right }) => right)),
    bottom: Math.max(...boxes.map(({ bottom }) => bottom)),
  };
}

function trace(part: Element): SVGElement[] {
  if (part.matches(LEFT_OUT)) return [];
  const { x, y, width, height } = part.getBoundingClientRect();
  if (part instanceof SVGElement) {
    const copy = element('svg', { x, y, width, height });
    copy.append(...[...part.children].map((child) => child.cloneNode(true)));
    return [copy];
  }
  const { backgroundColor, color } = getComputedStyle(part);
  const text = [...part.childNodes].filter((node) => node instanceof Text);
  return [
    ...(part.matches(FILLED) ? [element('rect', { x, y, width, height, fill: plainColor(backgroundColor) })] : []),
    ...(text.length > 0 ? [traceText(text, color)] : []),
    ...[...part.children].flatMap(trace),
  ];
}

function traceText(nodes: readonly Text[], fill: string): SVGElement {
  const range = new Range();
  range.setStartBefore(nodes[0]);
  range.setEndAfter(nodes.at(-1)!);
  const { x, y, width, height } = range.getBoundingClientRect();
  // The viewer may not have our font, and a wider one must not run into the text beside it.
  const fitted = { textLength: width, lengthAdjust: 'spacingAndGlyphs' };
  return element('text', { x, y: y + 0.8 * height, fill, ...fitted }, nodes.map(({ data }) => data).join(''));
}

/** A mixed colour is computed as `color(srgb …)`, which few programs that read SVG know. */
function plainColor(color: string): string {
  const channels = /^color\(srgb (\S+) (\S+) (\S+)\)$/.exec(color)?.slice(1);
  return channels ? `rgb(${channels.map((share) => Math.round(255 * Number(share))).join(', ')})` : color;
}
