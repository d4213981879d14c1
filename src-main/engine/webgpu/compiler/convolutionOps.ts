// Matrix products, and convolution and both of its gradients as implicit matrix products.
import type { backend_util } from '@tensorflow/tfjs'
import { createProduct, type Evaluator, type GraphNode, type Operand } from './graph.ts'
import { type Index, ravelIndex, unravelIndex } from './indexExpression.ts'

/** A convolution along the `length` axis of [outer, length, inner, channels]. */
export interface Convolution {
  outer: number
  inputLength: number
  outputLength: number
  inner: number
  inputChannels: number
  outputChannels: number
  taps: number
  stride: number
  padding: number
}

export function describeConvolution(info: backend_util.Conv2DInfo): Convolution {
  const { batchSize, inHeight, inWidth, padInfo } = info
  const channels = { inputChannels: info.inChannels, outputChannels: info.outChannels }
  if (info.dataFormat === 'channelsLast' && info.dilationHeight * info.dilationWidth === 1) {
    if (info.filterHeight * info.strideHeight === 1) {
      const lengths = {
        outer: batchSize * inHeight,
        inputLength: inWidth,
        outputLength: info.outWidth,
        inner: 1,
      }
      return {
        ...channels,
        ...lengths,
        taps: info.filterWidth,
        stride: info.strideWidth,
        padding: padInfo.left,
      }
    }
    if (info.filterWidth * info.strideWidth === 1) {
      const lengths = {
        outer: batchSize,
        inputLength: inHeight,
        outputLength: info.outHeight,
        inner: inWidth,
      }
      return {
        ...channels,
        ...lengths,
        taps: info.filterHeight,
        stride: info.strideHeight,
        padding: padInfo.top,
      }
    }
  }
  throw new Error(
    `WebGPU supports only undilated one-dimensional convolutions; got a filter of [${info.filterShape}].`,
  )
}

/** A stored matrix: [outer, depth] if `isDepthContiguous`, and otherwise [depth, outer]. */
export function createMatrixOperand(node: GraphNode, width: number, isDepthContiguous: boolean): Operand {
  return {
    node,
    isDepthContiguous,
    locate: (outer, depth) => ({
      index: isDepthContiguous ? outer.multiply(width).add(depth) : depth.multiply(width).add(outer),
    }),
  }
}

/** Element [output position, tap and channel] of the input's windows. */
function locateInWindows(convolution: Convolution, position: Index, column: Index, evaluator: Evaluator) {
  const { outer, inputLength, outputLength, inner, inputChannels, taps, stride, padding } = convolution
  const [outerIndex, time, innerIndex] = unravelIndex(position, [outer, outputLength, inner])
  const [tap, channel] = unravelIndex(column, [taps, inputChannels])
  // Below zero, a u32 wraps to a large value.
  const code = `${evaluator.bindIndex(`${time.multiply(stride).add(tap)}`, Infinity)}-${padding}u`
  const source = evaluator.bindIndex(code, inputLength)
  return {
    index: ravelIndex([outerIndex, source, innerIndex, channel], [outer, inputLength, inner, inputChannels]),
    guards: taps > 1 ? [`(${code}<${inputLength}u)`] : [],
  }
}

export function createConvolution(convolution: Convolution, x: GraphNode, filter: GraphNode): GraphNode {
  const { outer, outputLength, inner, inputChannels, outputChannels, taps } = convolution
  return createProduct({
    label: 'convolution',
    rows: outer * outputLength * inner,
    columns: outputChannels,
    depth: taps * inputChannels,
    left: {
      node: x,
      isDepthContiguous: true,
      locate: (row, depth, evaluator) => locateInWindows(convolution, row, depth, evaluator),
    },
    right: createMatrixOperand(filter, outputChannels, false),
  })
}

export function createFilterGradient(convolution: Convolution, x: GraphNode, dy: GraphNode): GraphNode {
  const { outer, outputLength, inner, inputChannels, outputChannels, taps } = convolution
  return createProduct({
    label: 'filter gradient',
    rows: taps * inputChannels,
    columns: outputChannels,
    depth: outer * outputLength * inner,
    left: {
      node: x,
      isDepthContiguous: false,
      locate: (row, depth, evaluator) => locateInWindows(convolution, depth, row, evaluator),
    },
    right: createMatrixOperand(dy, outputChannels, false),
  })
}

export function createInputGradient(convolution: Convolution, dy: GraphNode, filter: GraphNode): GraphNode {
  const { outer, inputLength, outputLength, inner, inputChannels, outputChannels, taps, stride, padding } =
    convolution
  const locateGradient: Operand['locate'] = (row, depth, evaluator) => {
    const [outerIndex, time, innerIndex] = unravelIndex(row, [outer, inputLength, inner])
    const [tap, channel] = unravelIndex(depth, [taps, outputChannels])
    const start = evaluator.bindIndex(
      `${evaluator.bindIndex(`${time.add(padding)}`, Infinity)}-(${tap})`,
      Infinity,
    )
    const source = evaluator.bindIndex(`${start}/${stride}u`, outputLength)
    return {
      index: ravelIndex(
        [outerIndex, source, innerIndex, channel],
        [outer, outputLength, inner, outputChannels],
      ),
      guards: [`(${start}<${outputLength * stride}u)`, ...(stride > 1 ? [`(${start}%${stride}u==0u)`] : [])],
    }
  }
  const locateWeight: Operand['locate'] = (column, depth) => {
    const [tap, channel] = unravelIndex(depth, [taps, outputChannels])
    return { index: ravelIndex([tap, column, channel], [taps, inputChannels, outputChannels]) }
  }
  return createProduct({
    label: 'input gradient',
    rows: outer * inputLength * inner,
    columns: inputChannels,
    depth: taps * outputChannels,
    left: { node: dy, isDepthContiguous: true, locate: locateGradient },
    right: { node: filter, isDepthContiguous: true, locate: locateWeight },
  })
}
