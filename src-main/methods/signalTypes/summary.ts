import type { SignalParameters, Signature } from '../../../src-preload/contract/types/signalTypes.ts'
import { argMax, median } from '../../common/statistics.ts'
import { sampleEvenly } from './medoid.ts'
import { decodeSignature, type ScalarName } from './signature.ts'

const MAX_SAMPLE_COUNT = 200

/** The parameters of one burst, or the typical ones of several: those that at least half of them have. */
export function summariseSignatures(signatures: Signature[]): SignalParameters {
  const features = sampleEvenly(signatures, MAX_SAMPLE_COUNT).map(decodeSignature)
  function findCommonestName(key: 'modulation' | 'lineCode') {
    const groups = [...Map.groupBy(features, (one) => one[key])]
    return groups[argMax(groups.map(([, { length }]) => length))]?.[0] ?? null
  }
  function computeMedian(key: ScalarName, exponent = 1) {
    const values = features
      .filter((one) => (one.hasSampleRate || key === 'repeatCount') && !Number.isNaN(one[key]))
      .map((one) => one[key])
    return values.length > 0 && 2 * values.length >= features.length
      ? Math.exp(exponent * median(values))
      : null
  }
  const repeatCount = computeMedian('repeatCount')
  return {
    modulation: findCommonestName('modulation'),
    lineCode: findCommonestName('lineCode'),
    bandwidthHz: computeMedian('bandwidth'),
    symbolRateHz: computeMedian('symbolPeriod', -1),
    deviationHz: computeMedian('deviation'),
    packetSeconds: computeMedian('packetDuration'),
    repeatCount: repeatCount && Math.round(repeatCount),
    repeatPeriodSeconds: computeMedian('repeatPeriod'),
  }
}
