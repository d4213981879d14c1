// Bits recovered from real captures with no hint, and bit error rates on generated bursts.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { mean, median } from '../../../src-main/common/statistics.ts'
import { demodulateBurst } from '../../../src-main/dsp/demodulation/demodulate.ts'
import { detectBursts } from '../../../src-main/dsp/detection/detect.ts'
import { openFiles } from '../../../src-main/formats/open.ts'
import { MODULATIONS } from '../../../src-preload/contract/types/demodulation.ts'
import { invertBits } from '../../../src-preload/shared/bitPatterns.ts'
import { formatPercent } from '../../../src-preload/shared/format.ts'
import { findTheoreticalEbN0Db, measureBer } from '../../../tests/demodulation/bitErrors.ts'

interface ManifestRow {
  path: string
  signalType: string
  slicer: string
  bits: string | null
}

const BER = { burstCount: 20, symbolCount: 4000, targets: [1e-2, 1e-3] }

/** rtl_433's PCM slicer leaves a Manchester code in place, so its bits may be channel bits. */
async function recoverBits(
  directory: string,
  scratch: string,
  { path, slicer, bits }: ManifestRow,
  cpuTimesMs: number[],
) {
  const source = await openFiles([join(directory, path)], {
    options: {},
    scratch,
    questions: [],
    report() {},
  })
  if (source.kind !== 'recording') throw new Error(`${path} is not a recording.`)
  const packets = detectBursts(source).flatMap((box) => {
    const before = process.threadCpuUsage()
    const result = demodulateBurst(source, box)
    const { user, system } = process.threadCpuUsage(before)
    if (result.packets.length > 0) cpuTimesMs.push((user + system) / 1000)
    return result.packets
  })
  const readings = packets.flatMap((packet) => [packet.bits, slicer === 'PCM' ? packet.channelBits : null])
  return readings.some(
    (reading) => bits && [bits, invertBits(bits)].some((expected) => reading?.includes(expected)),
  )
}

/** Every third type, in order of name, was kept out of development. */
export async function printRecoveredBits(dataDirectory: string, scratch: string): Promise<void> {
  const directory = join(dataDirectory, 'ism')
  const rows: ManifestRow[] = JSON.parse(readFileSync(join(directory, 'manifest.json'), 'utf8'))
  const names = [...new Set(rows.map(({ signalType }) => signalType))].sort()
  console.log(
    '\nBits recovered\n\n| Types | Count | In most captures | In any | Captures | Median CPU ms a burst | Missed |',
  )
  for (const [title, isHeldOut] of [
    ['Development', false],
    ['Held out', true],
  ] as const) {
    const [outcomes, cpuTimesMs]: [Map<string, number[]>, number[]] = [new Map(), []]
    for (const row of rows) {
      if (!row.bits || (names.indexOf(row.signalType) % 3 === 2) !== isHeldOut) continue
      const isRecovered = await recoverBits(directory, scratch, row, cpuTimesMs)
      outcomes.set(row.signalType, [...(outcomes.get(row.signalType) ?? []), Number(isRecovered)])
    }
    const missed = [...outcomes].filter(([, results]) => mean(results) <= 0.5).map(([name]) => name)
    const anyCount = [...outcomes.values()].filter((results) => results.includes(1)).length
    const captureShare = formatPercent(mean([...outcomes.values()].flat()))
    const cells = [
      title,
      outcomes.size,
      outcomes.size - missed.length,
      anyCount,
      `${captureShare}%`,
      median(cpuTimesMs).toFixed(1),
      missed.join(', '),
    ]
    console.log(`| ${cells.join(' | ')} |`)
  }
}

/** Each burst is sent 2 dB above the Eb/N0 at which theory gives the target rate. */
export function printBitErrorRates(): void {
  console.log(
    '\nBit error rates\n\n| Modulation | Eb/N0 (dB) | BER | Loss against theory (dB) | Bursts lost |',
  )
  for (const modulation of MODULATIONS)
    for (const target of BER.targets) {
      const ebN0Db = findTheoreticalEbN0Db(modulation, target) + 2
      const rates = Array.from({ length: BER.burstCount }, (_, seed) =>
        measureBer(modulation, ebN0Db, 1000 + seed, BER.symbolCount),
      )
      const lossDb = ebN0Db - findTheoreticalEbN0Db(modulation, mean(rates))
      const lostCount = rates.filter((rate) => rate > 0.1).length
      console.log(
        `| ${[modulation, ebN0Db.toFixed(1), mean(rates).toExponential(1), lossDb.toFixed(1), lostCount].join(' | ')} |`,
      )
    }
}
