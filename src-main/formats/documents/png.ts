import { encode } from 'fast-png'

/** Returns a data URL. `indices` are row-major indices into `palette`, starting at the top row. */
export function encodePngDataUrl(indices: Uint8ClampedArray, width: number, palette: number[][]): string {
  const png = encode({ data: indices, width, height: indices.length / width, channels: 1, palette })
  return `data:image/png;base64,${Buffer.from(png).toString('base64')}`
}
