// Generated inputs whose frame lengths, waveforms and classes differ from those that the defaults were chosen on.
import { rmSync } from 'node:fs'
import { createFileFrameSource, range } from '../../src-main/common/frames.ts'
import { generateFrames, GENERATOR_DEFAULTS } from '../../src-main/dsp/simulation/generator.ts'
import { writeFrames } from '../../src-main/formats/datasets/writeFrames.ts'
import { writeNpz } from '../../src-main/formats/writeNpz.ts'
import type { GeneratorSettings } from '../../src-preload/contract/types/generator.ts'
import { scaleCount } from './figures.ts'

export const UNKNOWN = ['OFDM', '4FSK']
const KNOWN = ['BPSK', 'GFSK', 'QAM16', 'AM-DSB', 'PAM4', 'QPSK', 'WBFM', 'OOK']

const waveform = { ...GENERATOR_DEFAULTS, samplesPerSymbol: 5, rollOff: 0.25, snrs: [6, 13, 20], seed: 77 }
export const SIZES = {
  small: { ...waveform, classes: [...KNOWN.slice(0, 3), ...UNKNOWN], frames: 3000, frameLength: 96 },
  large: { ...waveform, classes: [...KNOWN, ...UNKNOWN], frames: scaleCount(36_000, 3000), frameLength: 360 },
} satisfies Record<string, GeneratorSettings>

/** Returns each frame's class. */
export async function writeDataset(path: string, settings: GeneratorSettings): Promise<string[]> {
  const { index, batches } = generateFrames(settings)
  const frames = await writeFrames(`${path}.frames`, settings.frameLength, batches)
  const labels = Array.from(index.label, (label) => index.classes[label])
  await writeNpz(path, createFileFrameSource(frames), range(frames.count), {
    labels,
    snr: index.snr,
    group: index.group,
  })
  rmSync(frames.path)
  return labels
}
