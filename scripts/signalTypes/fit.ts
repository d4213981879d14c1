import type { DistanceModel } from '../../src-main/methods/signalTypes/distance.ts'
import { decodeSignature } from '../../src-main/methods/signalTypes/signature.ts'
import type { Signature } from '../../src-preload/contract/types/signalTypes.ts'
import { formatPercent } from '../../src-preload/shared/format.ts'
import { calibrateDistance, findLinkage } from './calibration.ts'
import { fitPenalties } from './penalties.ts'

const TRAINING_FRACTION = 0.6
const ACCEPTANCES = [0.9, 0.95, 0.96, 0.97, 0.98, 0.99]

/** Also prints how many bursts of other protocols each δ rejects. */
export function fitDistanceModel(signaturesByProtocol: Signature[][]): DistanceModel {
  const protocols = signaturesByProtocol.map((signatures) => signatures.map(decodeSignature))
  const trainingCount = Math.round(TRAINING_FRACTION * protocols.length)
  const penalties = fitPenalties(protocols.slice(0, trainingCount))
  const heldOut = protocols.slice(trainingCount)
  console.log(
    `| Examples | ${ACCEPTANCES.map((acceptance) => `Rejected at δ = ${acceptance} (%)`).join(' | ')} |`,
  )
  const quantiles = [1, 2, 3].map((exampleCount) => {
    const calibration = calibrateDistance(penalties, heldOut, exampleCount)
    const cells = ACCEPTANCES.map((acceptance) => formatPercent(calibration.computeRejection(acceptance)))
    console.log(`| ${exampleCount} | ${cells.join(' | ')} |`)
    return calibration.quantiles
  })
  const { linkage, randIndex } = findLinkage(penalties, signaturesByProtocol.slice(trainingCount))
  console.log(`Adjusted Rand index at a linkage of ${linkage} nats: ${randIndex.toFixed(3)}`)
  return { ...penalties, quantiles, linkage }
}
