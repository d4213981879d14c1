import { InputError } from '../../../common/errors.ts'
import { getRow, splitRows } from '../../../common/rows.ts'
import type { Signal } from '../../../dsp/signal.ts'
import { createHostVector, type HostArrays } from '../../../engine/tf.ts'
import type { Examples } from '../../data/examples.ts'
import { estimateFourthPowerPhase } from '../../data/frameOps.ts'
import { fitScales, standardiseRows } from '../../parts/featureScaling.ts'
import type { FrontEnd } from '../../parts/interfaces.ts'
import { estimateClockOrDefault } from './clock.ts'
import { MEASUREMENT_COUNT, FrameMeter } from './measurements.ts'
import { BlindReceiver } from './receiver.ts'

/** Raw I and Q, filtered I and Q, envelope, frequency, and the recovered clock as a cosine and a sine. */
const CHANNELS = 8
const FRAMES_FOR_SCALES = 300

export function tuneFrontEnd(train: Examples): HostArrays {
  const { period, taps } = estimateClockOrDefault(train)
  const ones = new Float32Array(MEASUREMENT_COUNT).fill(1)
  const unscaled = {
    period: createHostVector([period]),
    taps: createHostVector(taps),
    centre: createHostVector(ones.map(() => 0)),
    spread: createHostVector(ones),
  }
  const { measurements } = loadFrontEnd(unscaled, train.frameLength).prepare(
    train.sample(FRAMES_FOR_SCALES).read(),
  )
  return { ...unscaled, ...fitScales(measurements, MEASUREMENT_COUNT) }
}

export function loadFrontEnd(tuning: HostArrays, frameLength: number): FrontEnd {
  const [period] = tuning.period.values
  // These size the receiver's buffers, and the model file may be untrusted.
  if (!(period >= 1 && period < frameLength)) throw new InputError("The model's symbol clock is damaged.")
  const receiver = new BlindReceiver({ period, taps: tuning.taps.values }, frameLength)
  const meter = new FrameMeter(receiver)
  const phaseSteps = new Float32Array(frameLength)
  return {
    rowShapes: { sequence: [1, frameLength, CHANNELS], measurements: [MEASUREMENT_COUNT] },
    prepare(frames) {
      const frameViews = splitRows(frames, 2 * frameLength)
      const sequence = new Float32Array(frameViews.length * frameLength * CHANNELS)
      const measurements = new Float32Array(frameViews.length * MEASUREMENT_COUNT)
      frameViews.forEach((values, row) => {
        const frame = { i: values.subarray(0, frameLength), q: values.subarray(frameLength) }
        receiver.receive(frame)
        computePhaseSteps(receiver.filtered, phaseSteps)
        writeSequence(frame, receiver, phaseSteps, getRow(sequence, frameLength * CHANNELS, row))
        meter.measure(frame, phaseSteps, getRow(measurements, MEASUREMENT_COUNT, row))
      })
      return { sequence, measurements: standardiseRows(measurements, tuning) }
    },
  }
}

/** The sine of the phase step across each sample, which fades where the envelope does. */
function computePhaseSteps({ i, q }: Signal, phaseSteps: Float32Array): void {
  const last = phaseSteps.length - 1
  for (let index = 1; index < last; index++) {
    const cross = i[index] * (q[index + 1] - q[index - 1]) - q[index] * (i[index + 1] - i[index - 1])
    phaseSteps[index] = cross / (2 * (i[index] * i[index] + q[index] * q[index]) + 0.2)
  }
  phaseSteps[0] = phaseSteps[1]
  phaseSteps[last] = phaseSteps[last - 1]
}

function writeSequence(
  frame: Signal,
  receiver: BlindReceiver,
  phaseSteps: Float32Array,
  output: Float32Array,
): void {
  const { filtered, peakSymbols: atPeak, peakTiming, clock } = receiver
  const phase = estimateFourthPowerPhase(atPeak.i, atPeak.q)
  const [cos, sin] = [Math.cos(phase), Math.sin(phase)]
  const step = (2 * Math.PI) / clock.period
  const [stepCos, stepSin] = [Math.cos(step), Math.sin(step)]
  let clockCos = Math.cos(step * peakTiming)
  let clockSin = -Math.sin(step * peakTiming)
  for (let index = 0, to = 0; index < phaseSteps.length; index++) {
    output[to++] = frame.i[index] * cos + frame.q[index] * sin
    output[to++] = frame.q[index] * cos - frame.i[index] * sin
    output[to++] = filtered.i[index] * cos + filtered.q[index] * sin
    output[to++] = filtered.q[index] * cos - filtered.i[index] * sin
    output[to++] = 2 * (Math.sqrt(filtered.i[index] ** 2 + filtered.q[index] ** 2) - 1)
    const frequency = phaseSteps[index] * clock.period
    output[to++] = (2 * frequency) / (0.5 + Math.abs(frequency))
    output[to++] = clockCos
    output[to++] = clockSin
    const nextCos = clockCos * stepCos - clockSin * stepSin
    clockSin = clockCos * stepSin + clockSin * stepCos
    clockCos = nextCos
  }
}
