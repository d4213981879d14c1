import type { Desktop } from './context.ts'

/** Null if the user cancels. */
export const pickExportPath = (desktop: Desktop, name: string, format: string) =>
  desktop.pickSavePath({
    title: `Export as ${format.toUpperCase()}`,
    fileName: `${name}.${format}`,
    filters: [{ name: format.toUpperCase(), extensions: [format] }],
  })
