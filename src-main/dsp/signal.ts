/** Complex baseband samples. Throughout, frequencies are in cycles per sample and times in samples. */
export interface Signal {
  i: Float32Array
  q: Float32Array
}

export const createZeroSignal = (length: number): Signal => ({
  i: new Float32Array(length),
  q: new Float32Array(length),
})

export function computeMeanPower({ i, q }: Signal): number {
  let sum = 0
  for (let index = 0; index < i.length; index++) sum += i[index] * i[index] + q[index] * q[index]
  return sum / i.length
}

/** In place. */
export function applyGain(signal: Signal, gain: number): Signal {
  for (let index = 0; index < signal.i.length; index++) {
    signal.i[index] *= gain
    signal.q[index] *= gain
  }
  return signal
}

/** In place. An all-zero signal stays zero. */
export const normalisePower = (signal: Signal) =>
  applyGain(signal, 1 / Math.sqrt(computeMeanPower(signal) || 1))

/** Adds a complex tone from `start` to `end`; `phase` is its angle at `start`, in radians. */
export function addTone(
  { i, q }: Signal,
  tone: { frequency: number; amplitude: number; phase: number },
  start = 0,
  end = i.length,
): void {
  const [rotationI, rotationQ] = [
    Math.cos(2 * Math.PI * tone.frequency),
    Math.sin(2 * Math.PI * tone.frequency),
  ]
  let phasorI = tone.amplitude * Math.cos(tone.phase)
  let phasorQ = tone.amplitude * Math.sin(tone.phase)
  for (let index = start; index < end; index++) {
    i[index] += phasorI
    q[index] += phasorQ
    const nextI = phasorI * rotationI - phasorQ * rotationQ
    phasorQ = phasorI * rotationQ + phasorQ * rotationI
    phasorI = nextI
  }
}

/** Moves a signal up in frequency, in place. */
export function shiftFrequency(signal: Signal, frequency: number, phase = 0): Signal {
  const { i, q } = signal
  const carrier = createZeroSignal(i.length)
  addTone(carrier, { frequency, amplitude: 1, phase })
  for (let index = 0; index < i.length; index++) {
    const mixedI = i[index] * carrier.i[index] - q[index] * carrier.q[index]
    q[index] = i[index] * carrier.q[index] + q[index] * carrier.i[index]
    i[index] = mixedI
  }
  return signal
}

/** A signal of unit amplitude whose instantaneous frequency is `frequency`. */
export function modulateFrequency(frequency: Float32Array): Signal {
  const signal = createZeroSignal(frequency.length)
  for (let index = 0, phase = 0; index < frequency.length; index++) {
    phase += 2 * Math.PI * frequency[index]
    signal.i[index] = Math.cos(phase)
    signal.q[index] = Math.sin(phase)
  }
  return signal
}

/** A view, not a copy. */
export const sliceSignal = ({ i, q }: Signal, start: number, end: number): Signal => ({
  i: i.subarray(start, end),
  q: q.subarray(start, end),
})

/** Adds `part` to `target` from sample `start` on, as far as it fits. */
export function addSignal(target: Signal, part: Signal, start = 0): Signal {
  const length = Math.min(part.i.length, target.i.length - start)
  for (let index = 0; index < length; index++) {
    target.i[start + index] += part.i[index]
    target.q[start + index] += part.q[index]
  }
  return target
}

export function interleaveIq({ i, q }: Signal): Float32Array {
  const values = new Float32Array(2 * i.length)
  for (let index = 0; index < i.length; index++) {
    values[2 * index] = i[index]
    values[2 * index + 1] = q[index]
  }
  return values
}

/** A view of a frame, which holds all of its I values and then all of its Q values. */
export const frameToSignal = (frame: Float32Array): Signal => ({
  i: frame.subarray(0, frame.length / 2),
  q: frame.subarray(frame.length / 2),
})

export function computeEnvelope({ i, q }: Signal): Float32Array {
  const envelope = new Float32Array(i.length)
  for (let index = 0; index < i.length; index++)
    envelope[index] = Math.sqrt(i[index] * i[index] + q[index] * q[index])
  return envelope
}

/** E|x|⁴ / (E|x|²)²: 1 for a steady envelope, and 2 for Gaussian noise. */
export function computeKurtosis(signal: Signal): number {
  const { i, q } = signal
  let sum = 0
  for (let index = 0; index < i.length; index++) sum += (i[index] * i[index] + q[index] * q[index]) ** 2
  return sum / (i.length * computeMeanPower(signal) ** 2)
}

/** If `keepMagnitude`, only the phase is doubled, so that a few large samples do not dominate. */
export function squareSignal({ i, q }: Signal, keepMagnitude = false): Signal {
  const result = createZeroSignal(i.length)
  for (let index = 0; index < i.length; index++) {
    const gain = keepMagnitude ? 1 / Math.sqrt(i[index] * i[index] + q[index] * q[index] + 1e-12) : 1
    result.i[index] = gain * (i[index] * i[index] - q[index] * q[index])
    result.q[index] = gain * 2 * i[index] * q[index]
  }
  return result
}

/** x(t + lag) x*(t), which a carrier offset only rotates by a fixed angle. */
export function computeLagProduct({ i, q }: Signal, lag: number): Signal {
  const product = createZeroSignal(Math.max(0, i.length - lag))
  for (let index = 0; index < product.i.length; index++) {
    product.i[index] = i[index + lag] * i[index] + q[index + lag] * q[index]
    product.q[index] = q[index + lag] * i[index] - i[index + lag] * q[index]
  }
  return product
}

export function deinterleaveIq(values: Float32Array): Signal {
  const signal = createZeroSignal(values.length >> 1)
  for (let index = 0; index < signal.i.length; index++) {
    signal.i[index] = values[2 * index]
    signal.q[index] = values[2 * index + 1]
  }
  return signal
}
