import { countElements } from '../tf.ts'
import { attribute, DataType } from './binding.ts'
import { createGraphNode, type Edge, type GraphNode } from './graph.ts'

const ALL = undefined
/** Ops that are worth running in bfloat16, with the inputs that carry their type. */
const CONVOLUTIONS: Record<string, number[]> = {
  Conv2D: [0, 1],
  Conv2DBackpropInput: [1, 2],
  Conv2DBackpropFilter: [0, 2],
}
/** Ops that stay in bfloat16 when their largest inputs already are. Sums and losses are not among them. */
const PASS_THROUGH_OPS: Record<string, number[] | undefined> = {
  FusedBatchNormV3: [0],
  FusedBatchNormGradV3: [0, 1],
  _MklLayerNorm: ALL,
  _MklSwish: ALL,
  ConcatV2: ALL,
  Relu: ALL,
  ReluGrad: ALL,
  Add: ALL,
  AddV2: ALL,
  BiasAdd: ALL,
  MaxPool: ALL,
  MaxPoolGrad: ALL,
  Reshape: ALL,
}

/** Rewrites a float32 graph so that convolutions, and the cheap ops between them, run in bfloat16. */
export function convertToBfloat16(nodes: GraphNode[]): GraphNode[] {
  const rewritten: GraphNode[] = []
  const bfloat16Edges = new Set<string>()
  const casts = new Map<string, Edge>()

  const convert = (edge: Edge, toBfloat16: boolean): Edge => {
    if (edge.dtype !== DataType.float32 || bfloat16Edges.has(edge.name) === toBfloat16) return edge
    const cachedCast = casts.get(edge.name)
    if (cachedCast) return cachedCast
    const [from, to] = toBfloat16
      ? [DataType.float32, DataType.bfloat16]
      : [DataType.bfloat16, DataType.float32]
    const types = [attribute.type('SrcT', from), attribute.type('DstT', to)]
    const cast = createGraphNode(`cast${casts.size}`, 'Cast', types, [edge], [edge])
    rewritten.push(cast)
    casts.set(edge.name, cast.outputs[0])
    return cast.outputs[0]
  }

  for (const node of nodes) {
    const typed = CONVOLUTIONS[node.op] ?? PASS_THROUGH_OPS[node.op] ?? node.inputs.map((_, index) => index)
    const typedInputs = typed
      .map((index) => node.inputs[index])
      .filter(({ dtype }) => dtype === DataType.float32)
    const largest = Math.max(...typedInputs.map(({ shape }) => countElements(shape)))
    const inheritsType =
      node.op in PASS_THROUGH_OPS &&
      typedInputs.length > 0 &&
      typedInputs.every(({ name, shape }) => bfloat16Edges.has(name) || countElements(shape) < largest)
    const isBfloat16 = node.op in CONVOLUTIONS || inheritsType
    const inputs = node.inputs.map((edge, index) => convert(edge, isBfloat16 && typed.includes(index)))
    const attributes = node.attributes.map((one) =>
      isBfloat16 && one.name === 'T' ? attribute.type('T', DataType.bfloat16) : one,
    )
    if (isBfloat16 && node.op === 'ReluGrad') {
      // TensorFlow's bfloat16 ReluGrad is scalar code, and took a quarter of a training step.
      const sign = createGraphNode(`${node.name}/sign`, 'Sign', attributes, [inputs[1]], node.outputs)
      rewritten.push(sign, { ...node, op: 'Mul', attributes, inputs: [inputs[0], sign.outputs[0]] })
    } else rewritten.push({ ...node, inputs, attributes })
    if (isBfloat16) bfloat16Edges.add(node.outputs[0].name)
  }
  return rewritten
}
