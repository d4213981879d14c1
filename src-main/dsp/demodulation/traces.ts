// What the inspector plots. The work for one view is bounded, whatever the length of the burst.
import type { Box } from '../../../src-preload/contract/types/bursts.ts'
import type { BurstOverview, Traces } from '../../../src-preload/contract/types/inspector.ts'
import { quantile } from '../../common/statistics.ts'
import { estimateDcOffset, removeDcOffset } from '../measurement/dcOffset.ts'
import { computeEnvelope, interleaveIq } from '../signal.ts'
import { concatFloat32 } from '../../common/rows.ts'
import { computePowerSpectrum } from '../spectrum.ts'
import type { SampleSource } from '../types.ts'
import { extractBaseband, getBasebandStep, type Baseband } from './baseband.ts'
import { createDiscriminator, createEnvelopeDetector } from './detectors.ts'

export interface TraceRequest {
  sampleStart: number
  sampleCount: number
  columns: number
  /** The frequency that phase and I/Q refer to. */
  centre: number
  /** Of amplitude and frequency, in samples. */
  smoothing: number
  /** Below this amplitude, frequency and phase are only noise and are left out. */
  squelch: number
}

/** A longer view is subsampled, and reads about SUBSAMPLED_SAMPLES. */
const [MAX_CONTIGUOUS_SAMPLES, SUBSAMPLED_SAMPLES] = [2 ** 20, 2 ** 18]
/** In baseband samples, for each point of a subsampled view. */
const WINDOW_LENGTH = 48
const MIN_POINTS = 16
const TRACE_NAMES = ['amplitude', 'frequency', 'phase', 'i', 'q'] as const
const OVERVIEW = { windowCount: 32, fftSize: 256 }

function createTraces(start: number, step: number, pointCount: number, isSubsampled: boolean): Traces {
  const [amplitude, frequency, phase, i, q] = TRACE_NAMES.map(() =>
    new Float32Array(2 * pointCount).fill(NaN),
  )
  return { start, step, isSubsampled, amplitude, frequency, phase, i, q }
}

function includeValue(trace: Float32Array, point: number, value: number): void {
  if (!(trace[2 * point] <= value)) trace[2 * point] = value
  if (!(trace[2 * point + 1] >= value)) trace[2 * point + 1] = value
}

/** `getPoint` gives a negative index for a sample that belongs to no point. */
function accumulateBaseband(
  traces: Traces,
  { signal, start, step, centre }: Baseband,
  { smoothing, squelch }: TraceRequest,
  getPoint: (sample: number) => number,
): void {
  const [detect, discriminate] = [
    createEnvelopeDetector(computeEnvelope(signal)),
    createDiscriminator(signal),
  ]
  const width = Math.max(1, Math.round(smoothing / step))
  for (let index = 0; index < signal.i.length; index++) {
    const point = getPoint(start + index * step)
    if (point < 0 || 2 * point >= traces.i.length) continue
    const amplitude = detect(index, width)
    includeValue(traces.amplitude, point, amplitude)
    includeValue(traces.i, point, signal.i[index])
    includeValue(traces.q, point, signal.q[index])
    if (amplitude < squelch) continue
    includeValue(traces.frequency, point, centre + discriminate(index, width) / step)
    includeValue(traces.phase, point, (180 / Math.PI) * Math.atan2(signal.q[index], signal.i[index]))
  }
}

export function computeTraces(recording: SampleSource, box: Box, request: TraceRequest): Traces {
  const { sampleStart, sampleCount, columns, centre, smoothing } = request
  const source = removeDcOffset(recording, estimateDcOffset(recording, box))
  const step = getBasebandStep(box)
  const margin = Math.min(2 + Math.ceil(smoothing / step / 2), Math.ceil(MAX_CONTIGUOUS_SAMPLES / step))
  const shift = centre - (box.lower + box.upper) / 2
  const extract = (start: number, count: number) =>
    extractBaseband(
      source,
      { sampleStart: start, sampleCount: count, lower: box.lower + shift, upper: box.upper + shift },
      margin,
    )

  if (sampleCount <= MAX_CONTIGUOUS_SAMPLES) {
    // Points lie on a grid that does not depend on the view's start, so that panning does not shimmer.
    const pointStep = step * Math.max(1, Math.floor(sampleCount / step / columns))
    const first = pointStep * Math.floor(sampleStart / pointStep)
    const pointCount = Math.ceil(sampleCount / pointStep) + 2
    const traces = createTraces(first + (pointStep - step) / 2, pointStep, pointCount, false)
    accumulateBaseband(traces, extract(first, pointCount * pointStep), request, (sample) =>
      Math.floor((sample - first) / pointStep),
    )
    return traces
  }
  const affordable = SUBSAMPLED_SAMPLES / ((WINDOW_LENGTH + 2 * margin) * step)
  const pointStep = Math.ceil(sampleCount / Math.max(MIN_POINTS, Math.min(columns, affordable)))
  const first = pointStep * Math.floor(sampleStart / pointStep)
  const pointCount = Math.ceil(sampleCount / pointStep) + 2
  const traces = createTraces(first, pointStep, pointCount, true)
  const length = Math.min(pointStep, WINDOW_LENGTH * step)
  for (let point = 0; point < pointCount; point++) {
    const start = first + point * pointStep
    accumulateBaseband(traces, extract(start, length), request, (sample) =>
      sample >= start && sample < start + length ? point : -1,
    )
  }
  return traces
}

export function computeBurstOverview(source: SampleSource, box: Box): BurstOverview {
  const step = getBasebandStep(box)
  const length = Math.min(box.sampleCount, 2 * OVERVIEW.fftSize * step, SUBSAMPLED_SAMPLES)
  const count = Math.ceil(
    Math.min(OVERVIEW.windowCount, box.sampleCount / length, SUBSAMPLED_SAMPLES / length),
  )
  const windows = Array.from({ length: count }, (_, index) => {
    const offset = Math.floor((index * (box.sampleCount - length)) / Math.max(1, count - 1))
    return extractBaseband(source, { ...box, sampleStart: box.sampleStart + offset, sampleCount: length }, 1)
      .signal
  })
  const power = computePowerSpectrum(windows.map(interleaveIq), OVERVIEW.fftSize)
  // The decimation filter is flat over the middle half of the band.
  const reach = step === 1 ? 0.5 : 0.25
  const kept = power.subarray((0.5 - reach) * power.length, (0.5 + reach) * power.length)
  const peak = Math.max(...kept) || 1
  const centre = (box.lower + box.upper) / 2
  return {
    peakAmplitude: quantile(concatFloat32(windows.map(computeEnvelope)).sort(), 0.998) || 1,
    spectrum: {
      lower: centre - reach / step,
      upper: centre + reach / step,
      db: Float32Array.from(kept, (value) => 10 * Math.log10(value / peak + 1e-12)),
    },
  }
}
