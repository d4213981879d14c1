// TensorFlow's own elementwise kernels are built for the oldest x86-64, while oneDNN writes its kernels for the
// host CPU. These rules map to oneDNN the norms and activations that TensorFlow's optimiser does not recognise.
import { countElements } from '../tf.ts'
import { attribute, DataType, getNativeBackend } from './binding.ts'
import type { Edge, GraphNode } from './graph.ts'
import {
  matchAnyEdge,
  matchOp,
  rewriteGraph,
  type PatternMatch,
  type GraphPattern,
  type RewriteRule,
} from './rewrite.ts'

const FLOAT = attribute.type('T', DataType.float32)
/** The float32 values in one vector register. */
const MIN_COLUMNS = 16
const describeFloatOutput = (...shape: number[]) => ({ shape, dtype: DataType.float32 })

function addConstant({ add }: PatternMatch, values: Float32Array | Int32Array): Edge {
  const dtype = values instanceof Int32Array ? DataType.int32 : DataType.float32
  return add('Const', [attribute.type('dtype', dtype)], [], [{ shape: [values.length], dtype }], values)[0]
}

const addFilledConstant = (match: PatternMatch, size: number, value: number) =>
  addConstant(match, new Float32Array(size).fill(value))

function addShapeOp(match: PatternMatch, op: 'Reshape' | 'BroadcastTo', edge: Edge, shape: number[]): Edge {
  return match.add(
    op,
    [FLOAT],
    [edge, addConstant(match, Int32Array.from(shape))],
    [describeFloatOutput(...shape)],
  )[0]
}

/** Whether `part` has one value for each column when `whole` is read as a matrix, and so broadcasts over its rows. */
function broadcastsOverRows(part: Edge, whole: Edge): boolean {
  const first = part.shape.findIndex((extent) => extent > 1)
  const extents = part.shape.slice(first)
  return first >= 0 && String(extents) === String(whole.shape.slice(-extents.length))
}

/** The outputs of the batch-norm kernel over `columns` columns. With no mean and variance given, it computes them. */
function addBatchNorm(
  match: PatternMatch,
  input: Edge,
  columns: number,
  parameters: Edge[],
  epsilon: number,
): Edge[] {
  const shape = [1, 1, countElements(input.shape) / columns, columns]
  const computesMoments = parameters.length === 2
  const none = computesMoments ? new Array<Edge>(2).fill(addFilledConstant(match, 0, 0)) : []
  const attributes = [
    FLOAT,
    attribute.type('U', DataType.float32),
    attribute.float('epsilon', epsilon),
    attribute.bool('is_training', computesMoments),
  ]
  const inputs = [addShapeOp(match, 'Reshape', input, shape), ...parameters, ...none]
  return match.add('FusedBatchNormV3', attributes, inputs, [
    describeFloatOutput(...shape),
    describeFloatOutput(columns),
    describeFloatOutput(columns),
  ])
}

const [x, scale, offset] = [matchAnyEdge(), matchAnyEdge(), matchAnyEdge()]
const epsilon = matchOp('Const')
const mean = matchOp('Mean', x)
const variance = matchOp('Mean', matchOp('SquaredDifference', x, mean))
const [givenMean, givenVariance] = [matchAnyEdge(), matchAnyEdge()]

const getEpsilon = ({ node }: PatternMatch) => (node(epsilon).content as Float32Array)[0]

const matchStandardisation = (centre: GraphPattern, spread: GraphPattern) =>
  matchOp('Mul', matchOp('Sub', x, centre), matchOp('Rsqrt', matchOp('Add', spread, epsilon)))
const matchAffine = (input: GraphPattern) => matchOp('Add', matchOp('Mul', input, scale), offset)

const layerNorm: RewriteRule = {
  replaces: [matchStandardisation(mean, variance)],
  isApplicable: ({ edge }) =>
    [mean, variance].every((moment) => String(edge(moment).shape) === String(edge(x).shape.with(-1, 1))),
  build(match) {
    const { shape } = match.edge(x)
    const channels = shape[shape.length - 1]
    const rows = addShapeOp(match, 'Reshape', match.edge(x), [countElements(shape) / channels, channels])
    const parameters = [1, 0].map((value) => addFilledConstant(match, channels, value))
    const attributes = [FLOAT, attribute.float('epsilon', getEpsilon(match))]
    const [result] = match.add('_MklLayerNorm', attributes, [rows, ...parameters], [rows])
    return [addShapeOp(match, 'Reshape', result, shape)]
  },
}

/** x, scaled and shifted by column. `parts` are the scale, offset, mean and variance, each matched or a number. */
function createColumnRule(
  result: GraphPattern,
  columnar: GraphPattern,
  parts: (GraphPattern | number)[],
): RewriteRule {
  return {
    replaces: [result],
    isApplicable: ({ edge }) =>
      edge(x).shape.length === 4 &&
      countElements(edge(x).shape) > countElements(edge(columnar).shape) &&
      countElements(edge(columnar).shape) >= MIN_COLUMNS &&
      broadcastsOverRows(edge(columnar), edge(x)) &&
      parts.every((part) => typeof part === 'number' || broadcastsOverRows(edge(part), edge(columnar))),
    build(match) {
      const { shape } = match.edge(columnar)
      const columns = countElements(shape)
      const parameters = parts.map((part) => {
        if (typeof part === 'number') return addFilledConstant(match, columns, part)
        const edge = match.edge(part)
        const whole =
          countElements(edge.shape) < columns ? addShapeOp(match, 'BroadcastTo', edge, shape) : edge
        return addShapeOp(match, 'Reshape', whole, [columns])
      })
      const margin = parts.includes(givenVariance) ? getEpsilon(match) : 0
      const [scaled] = addBatchNorm(match, match.edge(x), columns, parameters, margin)
      return [addShapeOp(match, 'Reshape', scaled, match.edge(x).shape)]
    },
  }
}

const columnNorm = createColumnRule(matchAffine(matchStandardisation(givenMean, givenVariance)), givenMean, [
  scale,
  offset,
  givenMean,
  givenVariance,
])
const columnAffine = createColumnRule(matchAffine(x), scale, [scale, offset, 0, 1])
const columnGain = createColumnRule(matchOp('Mul', x, scale), scale, [scale, 0, 0, 1])

const columnMoments: RewriteRule = {
  replaces: [variance, mean],
  isApplicable: ({ edge }) =>
    broadcastsOverRows(edge(mean), edge(x)) &&
    String(edge(variance).shape) === String(edge(mean).shape) &&
    countElements(edge(x).shape) > countElements(edge(mean).shape),
  build(match) {
    const { shape } = match.edge(mean)
    const columns = countElements(shape)
    const unused = addFilledConstant(match, columns, 0)
    const [, centre, unbiased] = addBatchNorm(match, match.edge(x), columns, [unused, unused], 1)
    const rows = countElements(match.edge(x).shape) / columns
    const correction = addFilledConstant(match, columns, (rows - 1) / rows)
    const [spread] = match.add('Mul', [FLOAT], [unbiased, correction], [unbiased])
    return [spread, centre].map((moment) => addShapeOp(match, 'Reshape', moment, shape))
  },
}

const swish: RewriteRule = {
  replaces: [matchOp('Mul', x, matchOp('Sigmoid', x))],
  build: ({ add, edge }) => add('_MklSwish', [FLOAT], [edge(x)], [edge(x)]),
}

const other = matchAnyEdge()
const product = matchOp('BatchMatMulV2', x, other)

/** tfjs-node makes every product a batched one, which costs more to set up and is never fused with its bias. */
const unbatchedMatMul: RewriteRule = {
  replaces: [product],
  isApplicable: ({ edge }) => [x, other].every((part) => edge(part).shape.length === 2),
  build({ add, node }) {
    const { attributes, inputs, outputs } = node(product)
    const names: Record<string, string> = { adj_x: 'transpose_a', adj_y: 'transpose_b' }
    const renamed = attributes.map((one) => ({ ...one, name: names[one.name] ?? one.name }))
    return add('MatMul', renamed, inputs, outputs)
  },
}

/** Larger patterns come before those that are parts of them. */
const RULES = [layerNorm, columnNorm, columnAffine, columnGain, columnMoments, swish, unbatchedMatMul]

/** TensorFlow's builds for x86-64 Linux have oneDNN. The rules are tested against 2.19. */
export function hasOneDnn(): boolean {
  const { binding, isUsingGpuDevice } = getNativeBackend()
  const [major, minor] = binding.TF_Version.split('.').map(Number)
  return (
    !isUsingGpuDevice && process.platform === 'linux' && process.arch === 'x64' && (major > 2 || minor >= 19)
  )
}

export function applyFusions(nodes: GraphNode[]): GraphNode[] {
  return hasOneDnn() ? RULES.reduce(rewriteGraph, nodes) : nodes
}
