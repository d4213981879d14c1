// Lowers tfjs's kernels to graph nodes. Booleans and integers are held as float32.
import type * as Tfjs from '@tensorflow/tfjs'
import { mapValues, countElements, tf } from '../../tf.ts'
import {
  createConvolution,
  createFilterGradient,
  createInputGradient,
  createMatrixOperand,
  describeConvolution,
} from './convolutionOps.ts'
import {
  createConcatenation,
  createConstant,
  createElementwise,
  createFormula,
  createLiteral,
  createProduct,
  createView,
  formatFloat,
  type GraphNode,
  type ReductionNode,
} from './graph.ts'
import { ravelIndex, unravelIndex } from './indexExpression.ts'
import {
  broadcastValue,
  createStridedView,
  getStrides,
  padValue,
  reduceValue,
  sliceValue,
  tileValue,
  type Value,
} from './layoutOps.ts'

export type TypedValue = Value & { dtype?: Tfjs.DataType }
/** Kernels that take a list get it by position. The default dtype of a result is float32. */
export type Lowering = (inputs: Record<string, TypedValue>, attributes: never) => TypedValue | TypedValue[]
type Format = (...elements: string[]) => string
type Shape4D = [number, number, number, number]

function applyElementwise(inputs: Value[], format: Format): Value {
  const shape = inputs
    .map((input) => input.shape)
    .reduce((a, b) => tf.backend_util.assertAndGetBroadcastShape(a, b))
  return {
    node: createElementwise(
      inputs.map((input) => broadcastValue(input, shape).node),
      format,
    ),
    shape,
  }
}

/** Arguments are in the order in which tfjs names its inputs. */
const ARITHMETIC: Record<string, Format> = {
  Abs: (x) => `abs(${x})`,
  Add: (a, b) => `${a}+${b}`,
  AddN: (...terms) => terms.join('+'),
  Atan2: (a, b) => `atan2(${a},${b})`,
  Cos: (x) => `cosine(${x})`,
  Erf: (x) => `erf(${x})`,
  Exp: (x) => `exp(${x})`,
  Log: (x) => `log(${x})`,
  Maximum: (a, b) => `max(${a},${b})`,
  Minimum: (a, b) => `min(${a},${b})`,
  Mod: (a, b) => `${a}-${b}*floor(${a}/${b})`,
  Multiply: (a, b) => `${a}*${b}`,
  Neg: (x) => `-${x}`,
  Pow: (a, b) => `power(${a},${b})`,
  RealDiv: (a, b) => `${a}/${b}`,
  // Unlike max, this keeps a NaN, by which divergence is detected.
  Relu: (x) => `select(${x},0f,${x}<0f)`,
  Rsqrt: (x) => `inverseSqrt(${x})`,
  Select: (condition, a, b) => `select(${b},${a},${condition}!=0f)`,
  Sigmoid: (x) => `1f/(1f+exp(min(-${x},80f)))`,
  Sin: (x) => `sine(${x})`,
  Softplus: (x) => `max(${x},0f)+log(1f+exp(-abs(${x})))`,
  Sqrt: (x) => `sqrt(${x})`,
  Square: (x) => `${x}*${x}`,
  SquaredDifference: (a, b) => `(${a}-${b})*(${a}-${b})`,
  Sub: (a, b) => `${a}-${b}`,
  // Some drivers overflow inside tanh.
  Tanh: (x) => `tanh(clamp(${x},-15f,15f))`,
}

const PREDICATES: Record<string, Format> = {
  Equal: (a, b) => `f32(${a}==${b})`,
  Greater: (a, b) => `f32(${a}>${b})`,
  GreaterEqual: (a, b) => `f32(${a}>=${b})`,
  Less: (a, b) => `f32(${a}<${b})`,
  LessEqual: (a, b) => `f32(${a}<=${b})`,
  LogicalAnd: (a, b) => `${a}*${b}`,
  LogicalNot: (x) => `1f-${x}`,
  NotEqual: (a, b) => `f32(${a}!=${b})`,
}

const lowerReduction =
  (operator: ReductionNode['operator'], isMean = false): Lowering =>
  ({ x }, { axis, reductionIndices, keepDims }: Tfjs.SumAttrs & Tfjs.MaxAttrs) => {
    const axes = tf.util.parseAxisParam(axis ?? reductionIndices, x.shape)
    const { node, shape } = reduceValue(x, operator, axes)
    return {
      node: isMean
        ? createElementwise([node], (sum) => `${sum}*${formatFloat(node.size / x.node.size)}`)
        : node,
      shape: keepDims ? shape : shape.filter((_, index) => !axes.includes(index)),
    }
  }

function getConvolutionInfo(
  inputShape: number[],
  filterShape: number[],
  { strides, dilations, pad, dataFormat }: Tfjs.Conv2DAttrs,
) {
  const { computeConv2DInfo, convertConv2DDataFormat } = tf.backend_util
  const format = convertConv2DDataFormat(dataFormat)
  return computeConv2DInfo(
    inputShape as Shape4D,
    filterShape as Shape4D,
    strides,
    dilations ?? 1,
    pad,
    undefined,
    false,
    format,
  )
}

/** [frames, windows, window size, channels]. */
function getPoolWindows(x: Value, { filterSize, strides, pad }: Tfjs.MaxPoolAttrs): Value {
  const [frames, height, length, channels] = x.shape
  const size = [filterSize].flat()[1]
  if (String(filterSize) !== `1,${size}` || String(strides) !== String(filterSize) || pad !== 'valid')
    throw new Error(
      `WebGPU pools only disjoint windows along time; got size [${filterSize}] and strides [${strides}].`,
    )
  const count = Math.floor(length / size)
  const { node } = sliceValue(x, [0, 0, 0, 0], [frames, height, count * size, channels])
  return { node, shape: [frames * height, count, size, channels] }
}

const createSequence = (size: number): GraphNode => createFormula(size, [], (index) => `f32(${index})`, true)

export const LOWERINGS: Record<string, Lowering> = {
  ...mapValues(
    ARITHMETIC,
    (format): Lowering =>
      (inputs) =>
        applyElementwise(Object.values(inputs), format),
  ),
  ...mapValues(PREDICATES, (format): Lowering => (inputs) => ({
    ...applyElementwise(Object.values(inputs), format),
    dtype: 'bool',
  })),
  Step: ({ x }, { alpha }: Tfjs.StepAttrs) =>
    applyElementwise([x], (value) => `select(${formatFloat(alpha)},1f,${value}>0f)`),
  Cast({ x }, { dtype }: Tfjs.CastAttrs) {
    if (dtype === 'float32' || dtype === x.dtype) return { ...x, dtype }
    return {
      ...applyElementwise([x], (value) => (dtype === 'bool' ? `f32(${value}!=0f)` : `trunc(${value})`)),
      dtype,
    }
  },

  Fill: (_, { shape, value, dtype }: Tfjs.FillAttrs) => ({
    node: createLiteral(Number(value), countElements(shape)),
    shape,
    dtype,
  }),
  ZerosLike: ({ x }) => ({ ...x, node: createLiteral(0, x.node.size) }),
  OnesLike: ({ x }) => ({ ...x, node: createLiteral(1, x.node.size) }),
  Range(_, { start, stop, step, dtype }: Tfjs.RangeAttrs) {
    const values = Float32Array.from(
      { length: Math.ceil((stop - start) / step) },
      (_, index) => start + index * step,
    )
    return { node: createConstant(values), shape: [values.length], dtype }
  },
  SeededNormal({ seeds }, { columnCount }: { columnCount: number }) {
    const shape = [seeds.shape[0], columnCount]
    const node = createFormula(countElements(shape), [seeds.node], (index, evaluator) => {
      const [row, column] = unravelIndex(index, shape)
      const [first, second] = [0, 1].map((part) => evaluator.read(seeds.node, row.multiply(2).add(part)))
      return `drawNormal(u32(${first}),u32(${second}),${column})`
    })
    return { node, shape }
  },

  Identity: ({ x }) => x,
  Reshape: ({ x }, { shape }: Tfjs.ReshapeAttrs) => ({
    ...x,
    shape: tf.util.inferFromImplicitShape(shape, x.node.size),
  }),
  Transpose({ x }, { perm }: Tfjs.TransposeAttrs) {
    const strides = getStrides(x.shape)
    return createStridedView(
      x.node,
      perm.map((axis) => x.shape[axis]),
      perm.map((axis) => strides[axis]),
    )
  },
  Slice({ x }, { begin, size }: Tfjs.SliceAttrs) {
    const [starts, extents] = tf.slice_util.parseSliceParams(x as never, begin, size)
    return sliceValue(x, starts, extents)
  },
  SplitV({ x }, attributes: Tfjs.SplitVAttrs) {
    const [axis] = tf.util.parseAxisParam(attributes.axis, x.shape)
    let end = 0
    return tf.backend_util
      .prepareSplitSize(x as never, attributes.numOrSizeSplits, axis)
      .map((extent) =>
        sliceValue(x, x.shape.map(() => 0).with(axis, (end += extent) - extent), x.shape.with(axis, extent)),
      )
  },
  Concat(inputs, attributes: Tfjs.ConcatAttrs) {
    const parts = Object.values(inputs).filter(({ node }) => node.size > 0)
    const [first] = parts
    const [axis] = tf.util.parseAxisParam(attributes.axis, first.shape)
    if (parts.every(({ node }) => node === first.node))
      return tileValue(first, first.shape.map(() => 1).with(axis, parts.length))
    return {
      node: createConcatenation(
        parts.map(({ node }) => node),
        countElements(first.shape.slice(0, axis)),
      ),
      shape: tf.backend_util.computeOutShape(
        parts.map(({ shape }) => shape),
        axis,
      ),
    }
  },
  Tile: ({ x }, { reps }: Tfjs.TileAttrs) => tileValue(x, reps),
  PadV2: ({ x }, { paddings, constantValue }: Tfjs.PadV2Attrs) => padValue(x, paddings, constantValue),
  Reverse({ x }, { dims }: Tfjs.ReverseAttrs) {
    const axes = tf.util.parseAxisParam(dims, x.shape)
    const node = createView(x.node, x.node.size, (index, evaluator) => {
      const coordinates = unravelIndex(index, x.shape).map((coordinate, axis) =>
        axes.includes(axis)
          ? evaluator.bindIndex(`${x.shape[axis] - 1}u-(${coordinate})`, x.shape[axis])
          : coordinate,
      )
      return ravelIndex(coordinates, x.shape)
    })
    return { node, shape: x.shape }
  },
  GatherV2({ x, indices }, { axis, batchDims }: Tfjs.GatherV2Attrs) {
    if (axis !== 0 || batchDims) throw new Error(`WebGPU gathers only along axis 0; got axis ${axis}.`)
    const [rowCount, ...rowShape] = x.shape
    const width = countElements(rowShape)
    const node = createFormula(indices.node.size * width, [x.node, indices.node], (index, evaluator) => {
      const row = `min(u32(${evaluator.read(indices.node, index.divide(width))}),${rowCount - 1}u)`
      return evaluator.read(
        x.node,
        evaluator.bindIndex(row, rowCount).multiply(width).add(index.modulo(width)),
      )
    })
    return { node, shape: [...indices.shape, ...rowShape] }
  },

  Sum: lowerReduction('sum'),
  Mean: lowerReduction('sum', true),
  Max: lowerReduction('max'),
  Min: lowerReduction('min'),
  MaxPool({ x }, attributes: Tfjs.MaxPoolAttrs) {
    const windows = getPoolWindows(x, attributes)
    return { node: reduceValue(windows, 'max', [2]).node, shape: x.shape.with(2, windows.shape[1]) }
  },
  MaxPoolGrad({ dy, input, output }, attributes: Tfjs.MaxPoolAttrs) {
    const windows = getPoolWindows(input, attributes)
    const [, count, size] = windows.shape
    const [maximum, upstream] = [output, dy].map(({ node }) => ({ node, shape: windows.shape.with(2, 1) }))
    const positions = { node: createSequence(size), shape: [size, 1] }
    // As in TensorFlow, the first of equal maxima takes the gradient.
    const candidates = applyElementwise(
      [windows, maximum, positions],
      (x, max, position) => `select(${size}f,${position},${x}==${max})`,
    )
    const first = reduceValue(candidates, 'min', [2])
    const { node } = applyElementwise(
      [positions, first, upstream],
      (position, chosen, value) => `select(0f,${value},${position}==${chosen})`,
    )
    const paddings = input.shape.map((extent, axis) => [0, axis === 2 ? extent - count * size : 0])
    return padValue({ node, shape: input.shape.with(2, count * size) }, paddings, 0)
  },

  BatchMatMul({ a, b }, { transposeA, transposeB }: Tfjs.BatchMatMulAttrs) {
    if (a.shape.length !== 2 || b.shape.length !== 2)
      throw new Error(`WebGPU multiplies only matrices; got shapes [${a.shape}] and [${b.shape}].`)
    const [rows, depth] = transposeA ? a.shape.toReversed() : a.shape
    const columns = b.shape[transposeB ? 0 : 1]
    const left = createMatrixOperand(a.node, a.shape[1], !transposeA)
    const right = createMatrixOperand(b.node, b.shape[1], transposeB)
    return {
      node: createProduct({ label: 'matrix product', rows, columns, depth, left, right }),
      shape: [rows, columns],
    }
  },
  Conv2D({ x, filter }, attributes: Tfjs.Conv2DAttrs) {
    const info = getConvolutionInfo(x.shape, filter.shape, attributes)
    return { node: createConvolution(describeConvolution(info), x.node, filter.node), shape: info.outShape }
  },
  Conv2DBackpropInput({ dy, filter }, attributes: Tfjs.Conv2DBackpropInputAttrs) {
    const info = getConvolutionInfo(attributes.inputShape, filter.shape, { ...attributes, dilations: 1 })
    return { node: createInputGradient(describeConvolution(info), dy.node, filter.node), shape: info.inShape }
  },
  Conv2DBackpropFilter({ x, dy }, attributes: Tfjs.Conv2DBackpropFilterAttrs) {
    const info = getConvolutionInfo(x.shape, attributes.filterShape, { ...attributes, dilations: 1 })
    return { node: createFilterGradient(describeConvolution(info), x.node, dy.node), shape: info.filterShape }
  },
}
