// The ISM captures against rtl_433's labels: modulation, symbol rate, stray verdicts and stability.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Box, BurstVerdict } from '../../../src-preload/contract/types/bursts.ts'
import type { SampleSource } from '../../../src-main/dsp/types.ts'

export interface IsmCapture {
  path: string
  signalType: string
  modulation: string
  sampleRate: number
  packetStart: number
  symbolRateHz: number | null
  /** Every third device type, by name, is kept out of development. */
  isHeldOut: boolean
  isFirstOfType: boolean
}

export type ClassifiedBox = Box & Pick<BurstVerdict, 'verdict' | 'label' | 'measurements'>
export type Scanner = (source: SampleSource) => ClassifiedBox[]

const PACKET_SECONDS = 0.05
const [DROPPED_SAMPLES, SILENT_SAMPLES] = [101, 600_000]
const ABSENT_CLASSES = /SSB|AM|OFDM|PSK/

export function readIsmManifest(directory: string): IsmCapture[] {
  const rows = JSON.parse(readFileSync(join(directory, 'manifest.json'), 'utf8')) as IsmCapture[]
  const types = [...new Set(rows.map(({ signalType }) => signalType))].sort()
  return rows.map((row) => ({
    ...row,
    isHeldOut: types.indexOf(row.signalType) % 3 === 2,
    isFirstOfType: rows.find(({ signalType }) => signalType === row.signalType) === row,
  }))
}

export const getVerdictName = (burst?: Pick<BurstVerdict, 'verdict' | 'label'>) =>
  burst?.verdict === 'known' ? burst.label : (burst?.verdict ?? 'missed')

/** The burst with the most energy in the 50 ms after the decoder's packet start. */
function findPacket(bursts: ClassifiedBox[], start: number, sampleRate: number): ClassifiedBox | undefined {
  const getEnergy = ({ sampleStart, sampleCount, measurements: { snrDb, bandwidth } }: ClassifiedBox) =>
    (Math.min(sampleStart + sampleCount, start + PACKET_SECONDS * sampleRate) -
      Math.max(sampleStart, start)) *
    10 ** ((snrDb ?? 0) / 10) *
    bandwidth
  return bursts.filter((burst) => getEnergy(burst) > 0).sort((a, b) => getEnergy(b) - getEnergy(a))[0]
}

export function evaluateCapture(capture: IsmCapture, source: SampleSource, scan: Scanner, withShifts = true) {
  const values = source.read(0, source.samples)
  const scanShifted = (shift: number) => {
    const shifted = new Float32Array(values.length + 2 * shift)
    shifted.set(values.subarray(Math.max(0, -2 * shift)), Math.max(0, 2 * shift))
    const bursts = scan({
      samples: shifted.length / 2,
      complex: true,
      read: (start, count) => shifted.subarray(2 * start, 2 * (start + count)),
    })
    const classes = [...new Set(bursts.filter(({ verdict }) => verdict === 'known').map(getVerdictName))]
    const packet = findPacket(bursts, capture.packetStart + shift, capture.sampleRate)
    return { bursts, packet, name: getVerdictName(packet), classes: classes.sort().join() }
  }
  const { bursts, packet, name, classes } = scanShifted(0)
  const variants = withShifts ? [-DROPPED_SAMPLES, SILENT_SAMPLES].map(scanShifted) : []
  const rateRatio =
    ((packet?.measurements.symbolRate ?? NaN) * capture.sampleRate) / (capture.symbolRateHz ?? NaN)
  return {
    capture,
    bursts,
    name,
    rateRatio,
    isRight: name === capture.modulation,
    isWrong: packet?.verdict === 'known' && name !== capture.modulation,
    hasRightRate: Math.abs(rateRatio - 1) <= 0.1,
    hasAbsentClass: ABSENT_CLASSES.test(classes),
    hasStablePacket: variants.every((variant) => variant.name === name),
    hasStableClasses: variants.every((variant) => variant.classes === classes),
  }
}

export type CaptureResult = ReturnType<typeof evaluateCapture>

export function formatIsmRow(title: string, results: CaptureResult[]): string {
  const count = (key: keyof CaptureResult) => results.filter((result) => result[key]).length
  const bursts = results.flatMap((result) => result.bursts)
  const cells = [
    title,
    results.length,
    count('isRight'),
    count('isWrong'),
    `${count('hasRightRate')} of ${results.filter(({ capture }) => capture.symbolRateHz).length}`,
    count('hasAbsentClass'),
    (bursts.length / results.length).toFixed(2),
    (bursts.filter(({ verdict }) => verdict === 'unknown').length / results.length).toFixed(2),
    count('hasStablePacket'),
    count('hasStableClasses'),
  ]
  return `| ${cells.join(' | ')} |`
}

export const ISM_HEADER =
  '| Set | Captures | Right | Wrong class | Symbol rate within 10% | With SSB, AM, OFDM, PSK, QAM or PAM | Boxes per capture | Unknown per capture | Stable packet | Stable classes |'
