export interface ChartTheme {
  font: string
  text: string
  muted: string
  grid: string
  surface: string
  accent: string
  /** Frames of known classes, and of unknown ones. */
  known: string
  unknown: string
  /** The I and Q components. */
  components: [string, string]
  runColor(position: number): string
  classColor(name: string): string
}

const SURFACES = {
  light: { text: '#1f2733', muted: '#58626f', grid: '#e3e7ec', surface: '#ffffff', accent: '#085f9f' },
  dark: { text: '#dfe4ea', muted: '#929cab', grid: '#2b323c', surface: '#181c22', accent: '#5aaef0' },
}

/** Hues from the colour-blind-safe sets of Okabe and Ito and of Paul Tol, at a lightness for each surface. */
const PALETTES = {
  light:
    '#0072b2 #e69f00 #009e73 #cc79a7 #56b4e9 #d55e00 #332288 #999933 #882255 #44aa99 #aa4499 #117733 #8c613c #ee6677 #6f7fd8 #c9b400',
  dark: '#4a9fe0 #f0b030 #1fbf8f #e08fbd #9fd8f7 #f07830 #8f80f0 #b5b54a #c9527f #6fd0c0 #c970d0 #4a9f5a #b98a62 #ff9aa5 #b0b8ff #f0e442',
}

/**
 * A class takes its colour from its index in `classOrder`. Pass every class of the workspace in the order of
 * creation, and a class has one colour on every screen and in every report.
 */
export function createChartTheme(mode: 'light' | 'dark', classOrder: readonly string[] = []): ChartTheme {
  const palette = PALETTES[mode].split(' ')
  const getPaletteColor = (position: number) => palette[position % palette.length]
  const classIndices = new Map([...new Set(classOrder)].map((name, index) => [name, index]))
  return {
    ...SURFACES[mode],
    font: 'Inter Variable, Inter, system-ui, sans-serif',
    known: palette[0],
    unknown: palette[5],
    components: [palette[0], palette[1]],
    runColor: getPaletteColor,
    classColor: (name) => getPaletteColor(classIndices.get(name) ?? hashName(name)),
  }
}

function hashName(name: string): number {
  let hash = 0
  for (let index = 0; index < name.length; index++)
    hash = (Math.imul(hash, 31) + name.charCodeAt(index)) >>> 0
  return hash
}
