/** Coordinate systems written as text: well-known text of either version, or Arc/Info's older lines. */
import parseWkt, { type WktNode } from 'wkt-parser/parser.js';
import { DEGREE } from '../../core/math/scalar.ts';
import { FOOT_M, type Crs } from './raster.ts';

const PLANAR = /^(PROJCS|PROJ(ECTED)?CRS|LOCAL_CS|ENG(INEERING)?CRS)$/i;
/** A site's own grid, which is not tied to the earth. */
const LOCAL = /^(LOCAL|ENG)/i;
const ANGULAR = /^(GEOGCS|GEO(G|D|GRAPHIC|DETIC)CRS)$/i;
const VERTICAL = /^(VERT_?CS|VERT(ICAL)?CRS)$/i;
const WRAPPER = /^(COMPD_CS|COMPOUNDCRS|BOUNDCRS|SOURCECRS)$/i;

const ARC_INFO_UNITS: Partial<Record<string, number>> = { meters: 1, feet: FOOT_M, dd: 1, ds: 1 / 3600 };

/** Text that cannot be understood gives a system with no unit. */
export function parseCrs(text: string): Crs {
  if (/^[ \t]*projection[ \t]+\w/im.test(text)) return parseArcInfo(text);
  try {
    // ESRI writes the horizontal and vertical systems side by side, with nothing around them.
    const systems = unwrap(parseWkt(`COMPD_CS[${text.trim()}]`));
    const horizontal = systems.find(([kind]) => PLANAR.test(kind) || ANGULAR.test(kind));
    const vertical = systems.find(([kind]) => VERTICAL.test(kind));
    if (!horizontal) return { angular: false, heightUnitM: vertical && heightUnitM(vertical) };

    const angular = ANGULAR.test(horizontal[0]);
    const [firstAxis, , heightAxis] = children(horizontal, /^AXIS$/i);
    const size = unitOf(horizontal) ?? unitOf(firstAxis);
    return {
      angular,
      unit: size && angular ? size / DEGREE : size,
      heightUnitM: vertical ? heightUnitM(vertical) : unitOf(heightAxis),
      definition: LOCAL.test(horizontal[0]) ? undefined : toText(horizontal),
    };
  } catch {
    return { angular: false };
  }
}

function children(node: WktNode, kind: RegExp): WktNode[] {
  return node.filter((child): child is WktNode => Array.isArray(child) && kind.test(child[0]));
}

function unwrap(node: WktNode): WktNode[] {
  return WRAPPER.test(node[0]) ? children(node, /./).flatMap(unwrap) : [node];
}

/** The node's own unit. Those deeper within it belong to its datum and its parameters. */
function unitOf(node: WktNode | undefined): number | undefined {
  const size = node && children(node, /^(LENGTH|ANGLE)?UNIT$/i).at(0)?.[2];
  return typeof size === 'number' && size > 0 ? size : undefined;
}

function heightUnitM(vertical: WktNode): number | undefined {
  const [axis] = children(vertical, /^AXIS$/i);
  const sizeM = unitOf(vertical) ?? unitOf(axis);
  const downward = children(vertical, /^(AXIS|PARAMETER)$/i).some(
    ([, name, value]) => /^down$/i.test(String(value)) || (name === 'Direction' && value === -1),
  );
  return sizeM && downward ? -sizeM : sizeM;
}

function toText(node: WktNode[number]): string {
  if (Array.isArray(node)) return `${node[0]}[${node.slice(1).map(toText).join(',')}]`;
  return typeof node === 'string' ? `"${node.replaceAll('"', '""')}"` : String(node);
}

function parseArcInfo(text: string): Crs {
  const valueOf = (key: string): string =>
    new RegExp(`^[ \\t]*${key}[ \\t]+([\\w.]+)`, 'im').exec(text)?.[1].toLowerCase() ?? '';
  // A number counts the units in a metre.
  const sizeOf = (key: string): number | undefined =>
    Number(valueOf(key)) > 0 ? 1 / Number(valueOf(key)) : ARC_INFO_UNITS[valueOf(key)];
  const angular = valueOf('projection') === 'geographic';
  const unit = sizeOf('units') ?? (angular ? 1 : undefined);
  // Of its projections, only plain northern UTM is placed on the earth.
  const [zone, datum] = [Number(valueOf('zone')), valueOf('datum').toUpperCase()];
  const isShifted = /^[ \t]*[xy]shift[ \t]+[-.0]*[1-9]/im.test(text);
  const isPlaced = valueOf('projection') === 'utm' && zone > 0 && /^(WGS84|NAD83)$/.test(datum) && unit && !isShifted;
  const definition = isPlaced ? `+proj=utm +zone=${zone} +datum=${datum} +to_meter=${unit}` : undefined;
  return { angular, unit, heightUnitM: sizeOf('zunits'), definition };
}
