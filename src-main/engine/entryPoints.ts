import { findPackageJSON } from 'node:module'
import { dirname, join } from 'node:path'

export const APP_DIRECTORY = dirname(String(findPackageJSON(import.meta.url)))

/** Tests and benchmarks run these without building them. */
const SOURCES = { deviceTrial: 'devices/selfTestMain.ts', webgpuCard: 'webgpu/gpuMain.ts' }

/** Node's arguments for one of the engine's own child processes, to be run in `APP_DIRECTORY`. */
export function getEntryArguments(name: keyof typeof SOURCES): string[] {
  return import.meta.filename.endsWith('.ts')
    ? [join(import.meta.dirname, SOURCES[name])]
    : [join(APP_DIRECTORY, 'out', 'main', `${name}.js`)]
}
