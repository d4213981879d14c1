import { version } from '../../common/manifest.ts'
import type { Capture } from '../../../src-preload/contract/types/formats.ts'
import { normaliseModulationName } from '../../dsp/modulationNames.ts'
import { findFloorIndex } from '../io/search.ts'
import type { RecordingReader } from '../types.ts'
import type { BurstAnnotation, SigmfFields } from './types.ts'

export const GENERATOR = `Wavesift ${version}`
export const NO_SAMPLE_RATE_WARNING =
  'The sample rate is not known, so the frequency edges are written as fractions of it (wavesift:lower_edge and wavesift:upper_edge).'

const ORDERS: Record<string, number> = { B: 2, Q: 4, OQ: 4 }

/** In the terms of SigMF's signal extension, which has none for APSK. */
function buildSignalDetail(label: string): SigmfFields | undefined {
  const key = normaliseModulationName(label)
  if (key.startsWith('OFDM'))
    return { type: 'digital', carrier_variant: 'multi_carrier', multiplexing: 'ofdm' }
  if (key === 'CHIRP') return { spreading: 'css' }
  const analogue = /^(?:WB|NB|N)?(FM)$|^(AM|PM)$|^(?:AM)?([DS]SB)$/.exec(key)
  if (analogue) return { type: 'analog', mod_class: analogue.slice(1).join('').toLowerCase() }
  const [, order, family] = /^(\d+|B|O?Q|G|CP|)(PSK|QAM|FSK|ASK|PAM|OOK|MSK)$/.exec(key) ?? []
  if (!family) return undefined
  return {
    type: 'digital',
    mod_class: family === 'PAM' ? 'ask' : family.toLowerCase(),
    order: Number(order) || ORDERS[order],
    symbol_variant: order === 'OQ' ? 'offset' : undefined,
  }
}

export function createCaptureFinder({ captures }: RecordingReader): (sample: number) => Capture {
  const starts = captures.map(({ sampleStart }) => sampleStart)
  return (sample) => captures[findFloorIndex(starts, sample)]
}

/** An annotation's fields except its sample range. The box's edges are relative to `centre`, in Hz. */
export function buildAnnotationFields(
  { box, label, comment, uuid, details = {} }: BurstAnnotation,
  sampleRate: number | null,
  centre: number,
): SigmfFields {
  const edges = sampleRate
    ? {
        'core:freq_lower_edge': centre + box.lower * sampleRate,
        'core:freq_upper_edge': centre + box.upper * sampleRate,
      }
    : { 'wavesift:lower_edge': box.lower, 'wavesift:upper_edge': box.upper }
  const fields = {
    ...edges,
    'core:label': label,
    'core:comment': comment,
    'core:generator': GENERATOR,
    'core:uuid': uuid,
    'signal:detail': label && (details.verdict ?? 'known') === 'known' ? buildSignalDetail(label) : null,
    ...Object.fromEntries(Object.entries(details).map(([key, value]) => [`wavesift:${key}`, value])),
  }
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => value !== null && value !== undefined),
  )
}
