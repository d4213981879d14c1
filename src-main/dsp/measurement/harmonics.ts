// An overloaded receiver gives a keyed carrier harmonics, which go on and off with it and can share its box.
import { mean, quantile, sum } from '../../common/statistics.ts'
import { computeMovingAverage } from '../sequences.ts'
import { computeEnvelope, shiftFrequency, type Signal } from '../signal.ts'

/** A fully clipped carrier keeps 81% of its power. */
const FUNDAMENTAL_SHARE = 0.65
/** In bins, and in widths of the fundamental. */
const ZOOM_WIDTH = { least: 12, widths: 2.5 }
/** The closer look must be worth it: at most this share of the box, which can span as few as 38 bins. */
const MAX_BOX_FRACTION = 1 / 3
/** Of a keyed envelope, the share that is neither on nor off. */
const MAX_TRANSITION_FRACTION = 0.2
const MIN_OFF_FRACTION = 0.1
/** The share of its power that may show elsewhere while it is off. Of a frequency-keyed tone, all would. */
const MAX_OFF_POWER = 0.12

/** The first and last of the fewest neighbouring bins that hold the fundamental's share. */
function findDensestBins(power: Float64Array): [number, number] {
  const requiredPower = FUNDAMENTAL_SHARE * sum(power)
  let best: [number, number] = [0, power.length - 1]
  for (let first = 0, last = 0, held = 0; last < power.length; last++) {
    held += power[last]
    while (first < last && held - power[first] >= requiredPower) held -= power[first++]
    if (held >= requiredPower && last - first < best[1] - best[0]) best = [first, last]
  }
  return best
}

function isOnOffKeyed(signal: Signal, frequency: number, span: number): boolean {
  const { i, q } = shiftFrequency({ i: signal.i.slice(), q: signal.q.slice() }, -frequency)
  const line = { i: computeMovingAverage(i, span), q: computeMovingAverage(q, span) }
  const envelope = computeEnvelope(line)
  const rest = computeEnvelope({
    i: i.map((value, index) => value - line.i[index]),
    q: q.map((value, index) => value - line.q[index]),
  })
  const top = quantile(envelope.toSorted(), 0.95)
  const [on, off] = [
    rest.filter((_, index) => envelope[index] > 0.65 * top),
    rest.filter((_, index) => envelope[index] < 0.3 * top),
  ]
  return (
    on.length + off.length > (1 - MAX_TRANSITION_FRACTION) * rest.length &&
    off.length > MIN_OFF_FRACTION * rest.length &&
    mean(off) ** 2 - mean(on) ** 2 < MAX_OFF_POWER * top ** 2
  )
}

/**
 * The bins around the fundamental, if the box holds a slow keyed carrier and otherwise only what follows it.
 * `power` is the spectrum of `signals` from −0.5 upward, and the box covers `boxBins` of it.
 */
export function findFundamental(
  power: Float64Array,
  boxBins: number,
  signals: Signal[],
): [number, number] | null {
  const [first, last] = findDensestBins(power)
  const [middle, width] = [
    (first + last) / 2,
    Math.max(ZOOM_WIDTH.least, ZOOM_WIDTH.widths * (last - first + 1)),
  ]
  if (width > MAX_BOX_FRACTION * boxBins) return null
  const span = Math.max(1, Math.round(power.length / width / 1.5))
  const keyed = signals.filter((signal) => isOnOffKeyed(signal, middle / power.length - 0.5, span))
  return 2 * keyed.length >= signals.length ? [middle - width / 2, middle + width / 2] : null
}
