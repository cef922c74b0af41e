/** The charts as they are on screen, as one SVG or PNG file. */
import { workbench } from '../hooks/workbench.ts';
import type { ShownRun } from '../model/shown-runs.ts';
import { resolveColor } from '../theme/theme.ts';

const SVG = 'http://www.w3.org/2000/svg';
const LEGEND_ROW_PX = 18;
const MARGIN_PX = 10;
const PNG_SCALE = 2;

export function savePicture(stack: HTMLElement, runs: readonly ShownRun[], format: 'png' | 'svg'): Promise<void> {
  return saveDrawing(compose(stack, runs), `${runs[0].label}.${format}`);
}

/** Saves an SVG element, with the theme's variables in its attributes replaced by their values. */
export function saveDrawing(root: SVGElement, fileName: string): Promise<void> {
  for (const part of [root, ...root.querySelectorAll('*')]) {
    for (const attribute of part.attributes) attribute.value = attribute.value.replace(/var\(.+?\)/g, resolveColor);
  }
  const picture = new XMLSerializer().serializeToString(root);
  // The dialog offers both formats, so the name that the user settles on decides.
  return workbench.saveAs('image', fileName, ({ name }) => (/\.svg$/i.test(name) ? picture : rasterize(picture)));
}

function compose(stack: HTMLElement, runs: readonly ShownRun[]): SVGElement {
  const origin = stack.getBoundingClientRect();
  const { scrollTop, scrollHeight, clientHeight } = stack.querySelector('.chart-rows')!;
  const legendHeight = MARGIN_PX + runs.length * LEGEND_ROW_PX;
  const placeOf = (part: Element): { x: number; y: number; width: number; height: number } => {
    const { left, top, width, height } = part.getBoundingClientRect();
    return {
      x: left - origin.left,
      y: legendHeight + top - origin.top + (part.closest('.chart-rows') ? scrollTop : 0),
      width,
      height,
    };
  };
  const [width, height] = [origin.width, legendHeight + origin.height + scrollHeight - clientHeight + MARGIN_PX].map(
    Math.ceil,
  );
  const root = element('svg', {
    width,
    height,
    'font-family': 'Inter, Helvetica, Arial, sans-serif',
    'font-size': 11,
    fill: 'var(--text)',
  });
  root.append(element('rect', { width, height, fill: 'var(--surface)' }));

  runs.forEach(({ label, color, dash }, index) => {
    const y = MARGIN_PX + (index + 0.5) * LEGEND_ROW_PX;
    root.append(
      element('path', {
        d: `M${MARGIN_PX} ${y}h24`,
        stroke: color,
        'stroke-width': 2,
        'stroke-dasharray': dash.join(' ') || 'none',
      }),
      element('text', { x: MARGIN_PX + 32, y: y + 4 }, label),
    );
  });
  for (const name of stack.querySelectorAll('.trace-name')) {
    const { x, y } = placeOf(name);
    root.append(element('text', { x, y: y + 12 }, name.textContent.replaceAll('\u200b', '')));
  }
  for (const plot of stack.querySelectorAll('.chart-plot svg, .trace-form')) {
    const copy = element('svg', placeOf(plot));
    copy.append(...[...plot.children].map((child) => child.cloneNode(true)));
    root.append(copy);
  }
  return root;
}

export function element(tag: string, attributes: Record<string, string | number>, text = ''): SVGElement {
  const created = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) created.setAttribute(name, String(value));
  created.textContent = text;
  return created;
}

async function rasterize(picture: string): Promise<Uint8Array<ArrayBuffer>> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(picture)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
  canvas.getContext('2d')!.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
}
