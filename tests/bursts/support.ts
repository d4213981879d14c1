import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { BURST_CLASSES } from '../../src-main/dsp/simulation/burstClasses.ts'
import { EIGHT_TONE_FSK } from '../../src-main/dsp/simulation/outliers.ts'
import { generateScene } from '../../src-main/dsp/simulation/scene.ts'
import type { Box } from '../../src-preload/contract/types/bursts.ts'

export const SAMPLE_RATE = 2e6
export const CENTRE_FREQUENCY = 868e6

const ALL_CLASSES = new Map([...BURST_CLASSES, ['8FSK', EIGHT_TONE_FSK] as const])

/** High-SNR, well separated bursts that cycle through `names`. The starter model was not trained on 8FSK. */
export const generateBurstScene = (seed: number, names: string[], bursts: number, symbols = 1500) =>
  generateScene({
    seed,
    bursts,
    samples: 250 * symbols,
    classes: new Map([...ALL_CLASSES].filter(([name]) => names.includes(name))),
    symbols: [symbols, 1.2 * symbols],
    samplesPerSymbol: [24, 32],
    esN0Db: [28, 32],
  })

/** Gives the path of the metadata. */
export function saveSigmf(directory: string, name: string, samples: Float32Array, extraMetadata: any = {}) {
  const meta = {
    captures: [{ 'core:sample_start': 0, 'core:frequency': CENTRE_FREQUENCY }],
    annotations: [],
    ...extraMetadata,
    global: {
      'core:datatype': 'cf32_le',
      'core:version': '1.2.0',
      'core:sample_rate': SAMPLE_RATE,
      ...extraMetadata.global,
    },
  }
  writeFileSync(join(directory, `${name}.sigmf-data`), samples)
  writeFileSync(join(directory, `${name}.sigmf-meta`), JSON.stringify(meta))
  return join(directory, `${name}.sigmf-meta`)
}

export const containsBoxCentre = (box: Box, other: Box) => {
  const [sample, cycles] = [other.sampleStart + other.sampleCount / 2, (other.lower + other.upper) / 2]
  return (
    box.sampleStart < sample &&
    sample < box.sampleStart + box.sampleCount &&
    box.lower < cycles &&
    cycles < box.upper
  )
}
