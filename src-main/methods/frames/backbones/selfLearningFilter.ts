// The second paper's self-learning filter: a small network reads a frame and gives complex taps h, and the frame
// becomes IFFT(FFT(s) · FFT(h)). Several such modules side by side make the multi-order filter.
import { computeMeanRow, splitRows } from '../../../common/rows.ts'
import { dense, getSequenceLength, relu } from '../../../engine/layers.ts'
import { runEagerOps } from '../../../engine/linearAlgebra.ts'
import { createFrozenScope, type Scope } from '../../../engine/scope.ts'
import { tf, type Tensor } from '../../../engine/tf.ts'
import type { Backbone, BackboneOutputs } from '../../parts/interfaces.ts'
import { setting } from '../../parts/setting.ts'

const HIDDEN_UNITS = 128
const SHOWN_FRAMES = 64

export const filterSetting = {
  filters: setting.integer(
    'Self-learning filters',
    0,
    [0, 4],
    'Learned filters whose outputs join the raw frame as further channels.',
  ),
}

/** Puts `filters` modules in front of a network that takes [frames, 1, time, 2 + 2 × filters]. */
export function createFilteredBackbone(
  filters: number,
  network: (scope: Scope, x: Tensor) => BackboneOutputs,
): Backbone {
  return {
    forward: (scope, { iq }) => network(scope, filters > 0 ? applyFilterBank(scope, iq, filters) : iq),
    exhibits(parameters, train, classes) {
      if (filters === 0) return []
      const { frameLength } = train
      return classes.map((className, label) => {
        const values = train.filterByClass(label).sample(SHOWN_FRAMES).read()
        const frames = { shape: [values.length / (2 * frameLength), 2 * frameLength], values }
        const gainsDb = Array.from({ length: filters }, (_, filter) => {
          const power = runEagerOps([frames], (planes) => {
            const response = tf.matMul(
              predictTaps(createFrozenScope(parameters), planes, filter),
              createDftMatrix(frameLength),
            )
            return tf.addN(tf.split(response.square(), 2, 1))
          })
          const gains = computeMeanRow(power.values, frameLength).map((gain) => 10 * Math.log10(gain))
          return gains.map((_, bin) => gains[(bin + Math.ceil(frameLength / 2)) % frameLength])
        })
        return { kind: 'filter-response', className, gainsDb }
      })
    },
  }
}

function applyFilterBank(scope: Scope, iq: Tensor, filters: number): Tensor {
  const length = getSequenceLength(iq)
  const planes = iq
    .reshape([-1, length, 2])
    .transpose([0, 2, 1])
    .reshape([-1, 2 * length])
  const fourier = createDftMatrix(length)
  const filtered = Array.from({ length: filters }, (_, filter) =>
    convolveCircularly(planes, predictTaps(scope, planes, filter), fourier),
  )
  return tf
    .concat([planes, ...filtered], 1)
    .reshape([iq.shape[0], -1, length])
    .transpose([0, 2, 1])
    .reshape([iq.shape[0], 1, length, -1])
}

/** Starts near a unit impulse. */
function predictTaps(parent: Scope, planes: Tensor, filter: number): Tensor {
  const scope = parent.child(`filter${filter}`)
  const hidden = relu(dense(scope.child('hidden'), planes, HIDDEN_UNITS))
  return dense(scope.child('taps'), hidden, planes.shape[1] ?? 0, 0.01, (_, size) =>
    new Float32Array(size).fill(1, 0, 1),
  )
}

/** Rows hold all real parts, then all imaginary parts. */
export function convolveCircularly(signal: Tensor, response: Tensor, fourier: Tensor): Tensor {
  const [[a, b], [c, d]] = [signal, response].map((rows) => tf.split(tf.matMul(rows, fourier), 2, 1))
  const product = tf.concat([a.mul(c).sub(b.mul(d)), a.mul(d).add(b.mul(c))], 1)
  return tf.matMul(product, fourier, false, true).div(fourier.shape[0] / 2)
}

/** The DFT as a real matrix, since tfjs's FFT has no gradient. */
export function createDftMatrix(length: number): Tensor {
  const values = new Float32Array(4 * length * length)
  const rows = splitRows(values, 2 * length)
  for (let time = 0; time < length; time++) {
    for (let bin = 0; bin < length; bin++) {
      const angle = (2 * Math.PI * time * bin) / length
      rows[time][bin] = rows[length + time][length + bin] = Math.cos(angle)
      rows[time][length + bin] = -(rows[length + time][bin] = Math.sin(angle))
    }
  }
  return tf.tensor(values, [2 * length, 2 * length])
}
