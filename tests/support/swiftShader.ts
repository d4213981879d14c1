import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

const electronDirectory = join(dirname(createRequire(import.meta.url).resolve('electron')), 'dist')

export const ELECTRON = join(electronDirectory, 'electron')

/** Makes Electron's software Vulkan driver the only one that WebGPU finds on Linux. Elsewhere it uses the real GPU. */
export const SWIFTSHADER = {
  VK_ICD_FILENAMES: join(electronDirectory, 'vk_swiftshader_icd.json'),
  LD_LIBRARY_PATH: electronDirectory,
}
