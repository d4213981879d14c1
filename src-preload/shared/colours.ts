import { createChartTheme } from './charts/theme.ts'

export type ThemeMode = 'light' | 'dark'

function getChartColours(mode: ThemeMode) {
  const { text, muted, grid, surface, accent, known, unknown } = createChartTheme(mode)
  return { text, muted, border: grid, surface, accent, known, unknown }
}

/** Each is a CSS variable of the same name. */
export const THEMES = {
  light: {
    ...getChartColours('light'),
    // The charts' own orange is too light for text.
    unknown: '#ab4700',
    background: '#f4f6f8',
    raised: '#f8f9fb',
    hover: '#ebeff3',
    selected: '#e2eef8',
    success: '#066e4e',
    warning: '#8c5000',
    danger: '#b52d27',
  },
  dark: {
    ...getChartColours('dark'),
    background: '#101317',
    raised: '#1f242c',
    hover: '#262c35',
    selected: '#1b3044',
    success: '#3fc99a',
    warning: '#f0b030',
    danger: '#f47c73',
  },
}
