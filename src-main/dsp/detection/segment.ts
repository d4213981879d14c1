/**
 * A segment's kind sets the longest gap that its burst may contain.
 * - `pulse`: a bare carrier, or too short to hold symbols: one element of OOK, or one tone of slow FSK
 * - `keyed`: several such elements
 * - `voice`: it swells and fades
 * - `solid`: modulated and steady, like a TDMA slot
 */
export type SegmentKind = 'pulse' | 'keyed' | 'voice' | 'solid'

export type Interval = [start: number, end: number]

/** A burst, or a part of one. Times are in samples and frequencies in cycles per sample. */
export interface Segment {
  start: number
  end: number
  lower: number
  upper: number
  /** While it is on, above the noise. */
  power: number
  onTime: number
  kind: SegmentKind
  /** How many times it comes on. */
  pulses: number
  /** When it is on, in order. */
  intervals: Interval[]
  /** The longest silence that it bridges. */
  reach: number
  /** It is a shoulder of a stronger signal, with no spectral peak of its own. */
  fringe: boolean
  /** It barely stands out of the noise, or lies in the sidelobes of something stronger. */
  faint: boolean
}

/** In reciprocal bandwidths: too short to hold a message. */
export const MIN_MESSAGE_TIME_BANDWIDTH = 100

export const getSegmentDuration = ({ start, end }: Segment) => end - start
export const getSegmentBandwidth = ({ lower, upper }: Segment) => upper - lower
/** Its time in reciprocal bandwidths: about the symbols that it could hold. */
export const getTimeBandwidthProduct = (segment: Segment) => segment.onTime * getSegmentBandwidth(segment)
export const getSegmentEnergy = ({ power, onTime }: Segment) => power * onTime

/** Negative for a gap. */
export const getTimeOverlap = (a: Segment, b: Segment) => Math.min(a.end, b.end) - Math.max(a.start, b.start)
export const getBandOverlap = (a: Segment, b: Segment) =>
  Math.min(a.upper, b.upper) - Math.max(a.lower, b.lower)

/** How many times the larger is the smaller. */
export const getSymmetricRatio = (a: number, b: number) => Math.max(a / b, b / a)

/** How closely their starts and ends agree, from 1 down. */
export const computeTimeIou = (a: Segment, b: Segment) =>
  getTimeOverlap(a, b) / (Math.max(a.end, b.end) - Math.min(a.start, b.start))

/** In order, and joined across silences of up to `gap`. */
export function mergeIntervals(intervals: Interval[], gap: number): Interval[] {
  const joined: Interval[] = []
  for (const [start, end] of intervals.toSorted((a, b) => a[0] - b[0])) {
    const last = joined.at(-1)
    if (last && start - last[1] <= gap) last[1] = Math.max(last[1], end)
    else joined.push([start, end])
  }
  return joined
}

/** The share of a burst's energy that may lie beyond each edge, so that one click does not widen it. */
const OUTLYING = 0.015

export function mergeSegments(segments: Segment[]): Segment {
  if (segments.length === 1) return segments[0]
  const total = (of: (segment: Segment) => number) => segments.reduce((sum, segment) => sum + of(segment), 0)
  const getMaximum = (of: (segment: Segment) => number) =>
    segments.reduce((best, segment) => Math.max(best, of(segment)), -Infinity)
  const energy = total(getSegmentEnergy)
  /** The value that `share` of the energy of these segments reaches. */
  const getEnergyQuantile = (among: Segment[], share: number, of: (segment: Segment) => number) => {
    let left = share * among.reduce((sum, segment) => sum + getSegmentEnergy(segment), 0)
    return of(
      among.toSorted((a, b) => of(b) - of(a)).find((segment) => (left -= getSegmentEnergy(segment)) <= 0) ??
        among[0],
    )
  }
  // A pulse that was measured by its click is far wider than the rest.
  const widest = 4 * getEnergyQuantile(segments, 0.5, getSegmentBandwidth)
  const typical = segments.filter(
    (segment) => segment.kind !== 'pulse' || getSegmentBandwidth(segment) <= widest,
  )
  const edge = (outward: (segment: Segment) => number) => getEnergyQuantile(typical, OUTLYING, outward)
  let [onTime, end] = [0, -Infinity]
  for (const segment of segments.toSorted((a, b) => a.start - b.start)) {
    onTime +=
      (segment.onTime * Math.max(0, segment.end - Math.max(end, segment.start))) / getSegmentDuration(segment)
    end = Math.max(end, segment.end)
  }
  const share = (kind: SegmentKind) =>
    total((segment) => (segment.kind === kind ? getSegmentEnergy(segment) : 0))
  const [kind] = (['solid', 'voice', 'keyed', 'pulse'] as const).toSorted((a, b) => share(b) - share(a))
  const start = -getMaximum((segment) => -segment.start)
  const unbroken = onTime > 0.98 * (end - start)
  return {
    start,
    end,
    lower: -edge(({ lower }) => -lower),
    upper: edge(({ upper }) => upper),
    power: energy / onTime,
    onTime,
    kind: kind === 'pulse' && !unbroken ? 'keyed' : kind,
    pulses: unbroken ? 1 : total(({ pulses }) => pulses),
    intervals: mergeIntervals(
      segments.flatMap(({ intervals }) => intervals),
      0,
    ),
    reach: getMaximum((segment) => (segment.kind === kind || kind !== 'solid' ? segment.reach : 0)),
    fringe: segments.every(({ fringe }) => fringe),
    faint: total((segment) => (segment.faint ? getSegmentEnergy(segment) : 0)) > energy / 2,
  }
}

/** Calls `visit` with every pair of segments whose time gap is within either's `reach`. */
export function forEachNearbyPair(
  segments: Segment[],
  reach: (segment: Segment) => number,
  visit: (a: number, b: number) => void,
): void {
  const reaches = segments.map(reach)
  const from = segments.map(({ start }, index) => start - reaches[index])
  let open: number[] = []
  for (const next of [...segments.keys()].sort((a, b) => from[a] - from[b])) {
    open = open.filter((index) => segments[index].end + reaches[index] >= from[next])
    for (const index of open)
      if (-getTimeOverlap(segments[index], segments[next]) <= Math.max(reaches[index], reaches[next]))
        visit(index, next)
    open.push(next)
  }
}

/** The connected components under `related`, by union-find, each sorted by start. */
export function findConnectedSegments(
  segments: Segment[],
  reach: (segment: Segment) => number,
  related: (a: Segment, b: Segment) => boolean,
): Segment[][] {
  const parents = Int32Array.from(segments.keys())
  const findRoot = (index: number) => {
    while (parents[index] !== index) index = parents[index] = parents[parents[index]]
    return index
  }
  forEachNearbyPair(segments, reach, (a, b) => {
    if (findRoot(a) !== findRoot(b) && related(segments[a], segments[b])) parents[findRoot(a)] = findRoot(b)
  })
  return [...Map.groupBy(segments, (_, index) => findRoot(index)).values()].map((component) =>
    component.sort((a, b) => a.start - b.start),
  )
}
