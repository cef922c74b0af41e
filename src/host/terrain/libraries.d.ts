// Types for two libraries that ship none.

declare module 'wkt-parser/parser.js' {
  /** `UNIT["foot",0.3048]` is `['UNIT', 'foot', 0.3048]`. */
  export type WktNode = [kind: string, ...values: (string | number | WktNode)[]];
  export default function parse(text: string): WktNode;
}

declare module 'lerc' {
  interface Decoded {
    readonly pixels: NodeJS.TypedArray[];
    /** Zero for each cell that has no value. */
    readonly mask?: Uint8Array | null;
    readonly dimCount?: number;
  }
  const lerc: { decode(bytes: ArrayBuffer, options: { returnPixelInterleavedDims: boolean }): Decoded };
  export default lerc;
}
