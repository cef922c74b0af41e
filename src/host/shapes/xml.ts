/** KML and GPX. They are read as a stream of tags, and an entity that a file defines is never expanded. */
import { SaxesParser } from 'saxes';
import type { Coordinates } from '../../core/scenario/survey.ts';
import type { Collector, RawShape } from './collector.ts';

const MAX_DEPTH = 64;
/** A KML placemark, and a GPX track or route. */
const NAMED = ['Placemark', 'trk', 'rte'];

export function readXml(text: string, into: Collector): void {
  const parser = new SaxesParser();
  const line = (): number => parser.line;
  const open: string[] = [];
  let [name, words] = ['', ''];
  let found: Omit<RawShape, 'name'>[] = [];
  let track: Coordinates[] = [];
  let rings: Coordinates[][] = [];

  parser.on('error', ({ message }) => {
    const fault = message.replace(/^\d+:\d+: /, '').slice(0, 100);
    into.refuse(`This XML is damaged or cut short: ${fault} Export it again.`, parser.line);
  });
  parser.on('text', (piece) => (words += piece));
  parser.on('cdata', (piece) => (words += piece));
  parser.on('opentag', ({ name: prefixed, attributes: { lon, lat } }) => {
    const tag = prefixed.replace(/^.*:/, '');
    if (open.length === 0 && tag !== 'kml' && tag !== 'gpx')
      into.refuse('This XML is neither KML nor GPX. Export one of those.');
    if (open.push(tag) > MAX_DEPTH)
      into.refuse(`Tags nest more than ${MAX_DEPTH} deep. Check that this is the right file.`);
    words = '';
    if (tag === 'wpt') into.markers.push(into.point(lon, lat, line));
    else if (tag === 'trkpt' || tag === 'rtept') track.push(into.point(lon, lat, line));
  });
  parser.on('closetag', () => {
    const tag = open.pop()!;
    const [parent = '', grandparent] = open.toReversed();
    if (tag === 'name' && NAMED.includes(parent)) {
      name = words;
    } else if (tag === 'coord') {
      const [x, y] = words.trim().split(/\s+/, 2);
      track.push(into.point(x, y, line));
    } else if (tag === 'coordinates') {
      const points = tuples(words, into, line);
      if (parent === 'Point') into.markers.push(...points.slice(0, 1));
      else if (grandparent === 'outerBoundaryIs') rings.unshift(points);
      else if (grandparent === 'innerBoundaryIs') rings.push(points);
      else if (parent === 'LineString' || parent === 'LinearRing')
        found.push({ isArea: parent === 'LinearRing', parts: [points] });
    } else if (tag === 'Polygon') {
      found.push({ isArea: true, parts: rings });
      rings = [];
    } else if (NAMED.includes(tag) || open.length === 0) {
      for (const { isArea, parts } of [...found, { isArea: false, parts: [track] }]) into.add(name, isArea, [...parts]);
      [name, found, track] = ['', [], []];
    }
    words = '';
  });
  parser.write(text.trimStart()).close();
}

/** KML's "longitude,latitude,height", apart by spaces. Some tools put a space after each comma as well. */
function tuples(text: string, into: Collector, line: () => number): Coordinates[] {
  const points: Coordinates[] = [];
  for (const [tuple] of text.matchAll(/[^\s,]+(?: ?, ?[^\s,]+){0,2}/g)) {
    const [x, y] = tuple.split(',');
    points.push(into.point(x, y, line));
  }
  return points;
}
