// A Gaussian for each class. Each covariance is shrunk towards the pooled one, the more so for a small class.
import { CholeskyDecomposition, Matrix } from 'ml-matrix'
import { computeMeanRow, groupIndicesByLabel } from '../../../common/rows.ts'
import { runEagerOps, computeCovariance } from '../../../engine/linearAlgebra.ts'
import {
  createHostMatrix,
  tf,
  createHostVector,
  type HostArray,
  type HostArrays,
  type Tensor,
} from '../../../engine/tf.ts'
import { mapByClass, gatherRows } from './byClass.ts'

function computeClassMoments(rows: HostArray, labels: Int32Array, classCount: number) {
  return groupIndicesByLabel(labels, classCount).map((positions) => {
    const own = gatherRows(rows, positions)
    return {
      count: positions.length,
      mean: computeMeanRow(own.values, rows.shape[1]),
      covariance: computeCovariance(own).values,
    }
  })
}

function poolCovariances(classes: ReturnType<typeof computeClassMoments>): Float64Array {
  const pooled = new Float64Array(classes[0].covariance.length)
  for (const { covariance } of classes)
    covariance.forEach((value, index) => (pooled[index] += value / classes.length))
  return pooled
}

export const computePooledCovariance = (rows: HostArray, labels: Int32Array, classCount: number) =>
  Float32Array.from(poolCovariances(computeClassMoments(rows, labels, classCount)))

/** `ridge` is added to every variance, as a share of the class's mean variance. `prior` replaces the pooled covariance. */
export function fitGaussians(
  rows: HostArray,
  labels: Int32Array,
  classCount: number,
  ridge: number,
  prior?: Float32Array,
): HostArrays {
  const size = rows.shape[1]
  const classes = computeClassMoments(rows, labels, classCount)
  const pooled = prior ? Float64Array.from(prior) : poolCovariances(classes)

  const state: HostArrays = {}
  classes.forEach(({ count, mean, covariance }, label) => {
    const shrinkage = (size / (size + count)) ** 2
    const blended = pooled.map((shared, index) => shrinkage * shared + (1 - shrinkage) * covariance[index])
    const shrunk = Matrix.from1DArray(size, size, blended)
    shrunk.add(Matrix.eye(size, size, (ridge * shrunk.trace()) / size + 1e-9))
    const lower = new CholeskyDecomposition(shrunk).lowerTriangularMatrix
    state[`${label}/mean`] = createHostVector(mean)
    state[`${label}/whitening`] = createHostMatrix(invertLower(lower.to2DArray()), size)
    state[`${label}/logVolume`] = createHostVector([
      lower.diag().reduce((total, entry) => total + Math.log(entry), 0),
    ])
  })
  return state
}

/** Forward substitution; the library's general inverse takes six times as long. */
function invertLower(lower: number[][]): Float32Array {
  const size = lower.length
  const inverse = new Float64Array(size * size)
  for (let row = 0; row < size; row++) {
    const start = row * size
    inverse[start + row] = 1
    for (let earlier = 0; earlier < row; earlier++) {
      const factor = lower[row][earlier]
      for (let column = 0; column <= earlier; column++)
        inverse[start + column] -= factor * inverse[earlier * size + column]
    }
    for (let column = 0; column <= row; column++) inverse[start + column] /= lower[row][row]
  }
  return Float32Array.from(inverse)
}

function mapWhitened(
  state: HostArrays,
  rows: HostArray,
  classes: Int32Array,
  finish: (whitened: Tensor) => Tensor,
) {
  return mapByClass(rows, classes, (own, label) => {
    const arrays = [own, state[`${label}/mean`], state[`${label}/whitening`]]
    return runEagerOps(arrays, (x, mean, whitening) => finish(tf.matMul(x.sub(mean), whitening, false, true)))
      .values
  })
}

/** Each row in the coordinates where the class given for it is a standard normal. */
export function whitenRows(state: HostArrays, rows: HostArray, classes: Int32Array): HostArray {
  return createHostMatrix(
    mapWhitened(state, rows, classes, (whitened) => whitened),
    rows.shape[1],
  )
}

/** The squared Mahalanobis distance of each row from the class given for it. */
export function computeMahalanobisDistances(
  state: HostArrays,
  rows: HostArray,
  classes: Int32Array,
): Float32Array {
  return mapWhitened(state, rows, classes, (whitened) => whitened.square().sum(1))
}
