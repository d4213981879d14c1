import type { Tuning } from '../contract/bursts.ts'
import type { Demodulation, WidthCluster } from '../contract/types/demodulation.ts'
import { formatNormalizedRate, formatSampleTime, formatToResolution } from './tuning.ts'

const MAX_LISTED_CLUSTERS = 6

/** The scale of pulse widths: µs, or samples if the rate is unknown. */
export const getWidthUnit = ({ sampleRate }: Tuning) =>
  sampleRate ? { name: 'µs', perSample: 1e6 / sampleRate } : { name: 'samples', perSample: 1 }

function formatClusters(tuning: Tuning, clusters: WidthCluster[]): string {
  const { name, perSample } = getWidthUnit(tuning)
  const listed = clusters
    .toSorted((a, b) => b.count - a.count)
    .slice(0, MAX_LISTED_CLUSTERS)
    .sort((a, b) => a.width - b.width)
    .map(
      ({ width, count }) =>
        `${formatToResolution(width * perSample, (width * perSample) / 100)} ${name} ×${count}`,
    )
  const omittedCount = clusters.length - listed.length
  return listed.join(', ') + (omittedCount > 0 ? ` and ${omittedCount} more` : '')
}

/** Names and values, as the inspector, the terminal and reports list them. */
export function listDemodulationFacts(tuning: Tuning, demodulation: Demodulation): [string, string][] {
  const { modulation, lineCode, symbolRate, deviation, pulseAnalysis, packets, repeats } = demodulation
  const period = repeats.period && `, every ${formatSampleTime(tuning, repeats.period)}`
  const facts = {
    Modulation: modulation,
    'Line code': lineCode,
    'Symbol rate': symbolRate && formatNormalizedRate(tuning, symbolRate, 'Bd'),
    Deviation: deviation && `±${formatNormalizedRate(tuning, deviation)}`,
    Packets: packets.length > 0 && String(packets.length),
    Repeats: repeats.count > 1 && `${repeats.count}${period ?? ''}`,
    Pulses: pulseAnalysis && formatClusters(tuning, pulseAnalysis.pulses),
    Gaps: pulseAnalysis && formatClusters(tuning, pulseAnalysis.gaps),
    Periods: pulseAnalysis && formatClusters(tuning, pulseAnalysis.periods),
  }
  return Object.entries(facts).filter((fact): fact is [string, string] => Boolean(fact[1]))
}
