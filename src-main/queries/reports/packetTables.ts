import type { Block } from '../../../src-preload/contract/documents.ts'
import { formatHex } from '../../../src-preload/shared/bitPatterns.ts'
import { listDemodulationFacts } from '../../../src-preload/shared/demodulationText.ts'
import { formatPercent } from '../../../src-preload/shared/format.ts'
import type { RecordingAnalysis } from '../bursts/analysis.ts'

const FACT_NAMES = ['Modulation', 'Line code', 'Symbol rate', 'Deviation', 'Pulses', 'Gaps', 'Repeats']
const [MAX_PACKETS_PER_BURST, MAX_BITS] = [8, 512]

/** The parameters and the distinct packets of each burst that has bits. */
export function buildPacketTables({ facts, bursts }: RecordingAnalysis): Block[] {
  const decoded = bursts.flatMap(({ number, demodulation }) =>
    demodulation?.packets.length ? { name: String(number), demodulation } : [],
  )
  if (decoded.length === 0) return []
  const parameterRows = decoded.map(({ name, demodulation }) => {
    const values = new Map(listDemodulationFacts(facts, demodulation))
    return [name, ...FACT_NAMES.map((factName) => values.get(factName) ?? '')]
  })
  const packetRows = decoded.flatMap(({ name, demodulation }) =>
    [...Map.groupBy(demodulation.packets, ({ bits, channelBits }) => bits ?? channelBits)]
      .slice(0, MAX_PACKETS_PER_BURST)
      .map(([bits, copies]) => {
        const hex =
          formatHex(bits.slice(0, MAX_BITS)).replace(/.{8}(?=.)/g, '$& ') +
          (bits.length > MAX_BITS ? '…' : '')
        return [
          name,
          String(copies.length),
          String(bits.length),
          `${formatPercent(copies[0].quality, 0)}%`,
          `0x${hex}`,
        ]
      }),
  )
  return [
    { type: 'table', title: 'Demodulation', columns: ['Burst', ...FACT_NAMES], rows: parameterRows },
    {
      type: 'table',
      title: 'Packets',
      note: `After the line code, up to ${MAX_PACKETS_PER_BURST} distinct packets of each burst. Polarity, and the phase of PSK, are ambiguous.`,
      columns: ['Burst', 'Copies', 'Bits', 'Quality', 'Hex'],
      rows: packetRows,
    },
  ]
}
