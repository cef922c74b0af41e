/** Saving a drawing as an SVG or PNG file. */
import { workbench } from '../hooks/workbench.ts';
import { resolveColor } from '../theme/theme.ts';

const SVG = 'http://www.w3.org/2000/svg';

interface Finish {
  /** Turns one of the theme's variables into its value. */
  readonly resolve?: (color: string) => string;
  /** A PNG's pixels for each of the drawing's. */
  readonly pngScale?: number;
}

/** Saves an SVG element, with the theme's variables in its attributes replaced by their values. */
export function saveDrawing(
  root: SVGElement,
  fileName: string,
  { resolve = resolveColor, pngScale = 2 }: Finish = {},
): Promise<void> {
  for (const part of [root, ...root.querySelectorAll('*')]) {
    for (const attribute of part.attributes)
      attribute.value = attribute.value.replace(/var\(.+?\)/g, (name) => resolve(name));
  }
  const picture = new XMLSerializer().serializeToString(root);
  // The dialog offers both formats, so the name that the user settles on decides.
  return workbench.saveAs('image', fileName, ({ name }) =>
    /\.svg$/i.test(name) ? picture : rasterize(picture, pngScale),
  );
}

export function element(tag: string, attributes: Record<string, string | number>, text = ''): SVGElement {
  const created = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) created.setAttribute(name, String(value));
  created.textContent = text;
  return created;
}

async function rasterize(picture: string, scale: number): Promise<Uint8Array<ArrayBuffer>> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(picture)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(Math.round(image.width * scale), Math.round(image.height * scale));
  canvas.getContext('2d')!.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
}
