// The space in which frames are compared for clustering, maps and nearest examples.
import { EigenvalueDecomposition, Matrix } from 'ml-matrix'
import { computeMeanRow } from '../../common/rows.ts'
import { runEagerOps, computeCovariance } from '../../engine/linearAlgebra.ts'
import { createHostMatrix, tf, createHostVector, type HostArray, type HostArrays } from '../../engine/tf.ts'
import type { EncoderOutputs } from '../parts/interfaces.ts'
import { EMBEDDING_SIZE } from '../types.ts'

/** Brings standardised measurements to about the spread of the unit-length layers. */
const MEASUREMENT_WEIGHT = 0.15

/** The encoder's descriptor and measurements, concatenated into one row per frame. */
export function concatEncoderFeatures({ descriptor, measurements }: EncoderOutputs): HostArray {
  if (!measurements) return descriptor
  return runEagerOps([descriptor, measurements], (layers, measured) =>
    tf.concat([layers, measured.mul(MEASUREMENT_WEIGHT)], 1),
  )
}

/** Principal components. */
export function fitEmbedding(encoded: EncoderOutputs): HostArrays {
  const features = concatEncoderFeatures(encoded)
  const size = features.shape[1]
  const covariance = Matrix.from1DArray(size, size, computeCovariance(features).values)
  // The eigenvalues come in rising order.
  const { eigenvectorMatrix } = new EigenvalueDecomposition(covariance, { assumeSymmetric: true })
  const axes = new Float32Array(size * EMBEDDING_SIZE).map((_, index) => {
    const axis = index % EMBEDDING_SIZE
    return axis < size ? eigenvectorMatrix.get(Math.floor(index / EMBEDDING_SIZE), size - 1 - axis) : 0
  })
  return {
    centre: createHostVector(computeMeanRow(features.values, size)),
    axes: createHostMatrix(axes, EMBEDDING_SIZE),
  }
}

export function projectEmbedding({ centre, axes }: HostArrays, encoded: EncoderOutputs): Float32Array {
  return runEagerOps([concatEncoderFeatures(encoded), centre, axes], (features, mean, basis) =>
    tf.matMul(features.sub(mean), basis),
  ).values
}
