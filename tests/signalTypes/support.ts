import { Random } from '../../src-main/common/random.ts'
import { createSignalSource } from '../../src-main/dsp/measurement/channelise.ts'
import { addSignal, type Signal } from '../../src-main/dsp/signal.ts'
import { renderCapture, type CaptureSettings } from '../../src-main/dsp/simulation/protocols/capture.ts'
import { EXAMPLE_TYPES } from '../../src-main/dsp/simulation/protocols/exampleSurvey.ts'
import type { Protocol } from '../../src-main/dsp/simulation/protocols/protocol.ts'
import { generateDevice } from '../../src-main/dsp/simulation/protocols/transmitter.ts'
import { computeSignatures } from '../../src-main/methods/signalTypes/extraction.ts'
import type { ClassifiedBurst } from '../../src-main/methods/signalTypes/signature.ts'
import type { Box } from '../../src-preload/contract/types/bursts.ts'

export const [WEATHER, REMOTE, TYRE, METER] = EXAMPLE_TYPES.map(({ protocol }) => protocol)

const DEFAULT_SETTINGS = { sampleRate: 250e3, centre: 0.05, snrDb: 20, amplitude: 0.4, margin: 2000 }

export const createBurst = (
  box: Box,
  label: string,
  changes: Partial<ClassifiedBurst> = {},
): ClassifiedBurst => ({
  box,
  verdict: 'known',
  label,
  measurements: {
    centre: (box.lower + box.upper) / 2,
    bandwidth: box.upper - box.lower,
    symbolRate: null,
    snrDb: 25,
  },
  ...changes,
})

/** A capture of a new device of `protocol`, with one burst for each packet. */
export function createCapture(protocol: Protocol, seed: number, settings: Partial<CaptureSettings> = {}) {
  const random = new Random(seed, 'signal type test')
  const { signal, packets } = renderCapture(
    generateDevice(protocol, random),
    { ...DEFAULT_SETTINGS, ...settings },
    random,
  )
  const bursts = packets.map((box) => createBurst(box, protocol.modulation))
  return { signal, bursts, sampleRate: settings.sampleRate ?? DEFAULT_SETTINGS.sampleRate }
}

export const computeCaptureSignatures = (capture: {
  signal: Signal
  bursts: ClassifiedBurst[]
  sampleRate: number | null
}) => computeSignatures(createSignalSource(capture.signal), capture.sampleRate, capture.bursts)

export const createSignature = (...parameters: Parameters<typeof createCapture>) =>
  computeCaptureSignatures(createCapture(...parameters))[0]

/** `second` is added to `first`, which must be the longer. */
export const superimposeCaptures = (first: ReturnType<typeof createCapture>, second: typeof first) => ({
  ...first,
  signal: addSignal(first.signal, second.signal),
  bursts: [...first.bursts, ...second.bursts],
})
