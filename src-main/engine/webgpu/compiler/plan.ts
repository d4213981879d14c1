// Turns a graph into shaders, dispatches and addresses.
import { mapValues } from '../../tf.ts'
import type { Capabilities, Dispatch, Plan, Region } from '../protocol.ts'
import { type Binding, type Shader, type ShaderContext, VECTOR } from '../shaders/builder.ts'
import { createMatrixProductShader } from '../shaders/matrixProduct.ts'
import { createProductShader } from '../shaders/product.ts'
import { createReductionShader } from '../shaders/reduction.ts'
import { allocateByLifetime } from './allocation.ts'
import { type Fusion, fuseKernels, type Kernel } from './fusion.ts'
import { createView, type Graph, type GraphNode } from './graph.ts'
import { scheduleDispatches } from './schedule.ts'

export interface PlanOptions extends Capabilities {
  /** Convolutions and the activations between them use float16. */
  isHalfPrecision: boolean
  /** Copies of the step with their own inputs and state, which share every dispatch. */
  replicaCount: number
}

/** The offsets of named arrays within one replica's part of a region, in words. */
export type Offsets = Record<string, number>

/** In words: arrays start on a cache line. */
const ALIGNMENT = 32
const alignSize = (size: number) => ALIGNMENT * Math.ceil(size / ALIGNMENT)

/** Shaders with one key can be instances in one dispatch. */
const getDispatchKey = ({ code, workgroups }: Shader) => `${workgroups} ${code}`

const isConvolution = (node: GraphNode) => node.kind === 'product' && node.label === 'convolution'

function createShaders({ kernels, materialised }: Fusion, roots: GraphNode[], options: PlanOptions) {
  const halves = new Set<GraphNode>()
  const shaders = new Map<Kernel, Shader>()
  for (const kernel of kernels) {
    const [first] = kernel.members
    const isActivation = (node: GraphNode) =>
      isConvolution(first) || (first.kind === 'reduction' && node.size > first.size)
    const mayBeHalf = (node: GraphNode) =>
      options.isHalfPrecision && isActivation(node) && !roots.includes(node)
    const context: ShaderContext = { materialised, halves, mayBeHalf }
    const usesMatrixUnits = options.isHalfPrecision && options.hasMatrixUnits && isConvolution(first)
    if (first.kind !== 'product')
      shaders.set(kernel, createReductionShader(kernel, context, options.maxThreads))
    else
      shaders.set(
        kernel,
        (usesMatrixUnits ? createMatrixProductShader : createProductShader)(kernel, context),
      )
  }
  return { halves, getShader: (kernel: Kernel) => shaders.get(kernel) as Shader }
}

export function createPlan(
  graph: Graph,
  options: PlanOptions,
): { plan: Plan; offsets: Record<'inputs' | 'outputs' | 'state', Offsets> } {
  const { replicaCount } = options
  // The copies fuse into their producers, and give each result an address of its own.
  const [outputs, nextState] = [graph.outputs, graph.nextState].map((nodes) =>
    mapValues(nodes, (node) => createView(node)),
  )
  const roots = [...Object.values(outputs), ...Object.values(nextState)]
  const fusion = fuseKernels(roots)
  const { halves, getShader } = createShaders(fusion, roots, options)
  const [setup, step] = [true, false].map((isConstant) =>
    scheduleDispatches(
      fusion.kernels.filter((kernel) => kernel.isConstant === isConstant),
      (kernel) => getDispatchKey(getShader(kernel)),
    ).map((batch) => batch.map(getShader)),
  )

  /** `stride` is the distance between replicas. */
  const addresses = new Map<GraphNode, { start: number; stride: number }>()
  const getWordCount = (node: GraphNode) => alignSize(halves.has(node) ? node.size / 2 : node.size)
  let wordCount = 0
  const reserve = (offsets: Map<GraphNode, number>, stride: number, copies = replicaCount): Region => {
    const start = wordCount
    for (const [node, offset] of offsets)
      addresses.set(node, { start: start + offset, stride: copies > 1 ? stride : 0 })
    wordCount += copies * stride
    return { start, size: copies * stride }
  }
  const reserveInOrder = (nodes: GraphNode[], copies?: number) => {
    let end = 0
    return reserve(
      new Map(nodes.map((node) => [node, (end += getWordCount(node)) - getWordCount(node)])),
      end,
      copies,
    )
  }
  const getStart = (node: GraphNode) => addresses.get(node)?.start as number
  const getNodes = (batch: Shader[]) => batch.flatMap(({ bindings }) => bindings.map(({ node }) => node))

  const named = { inputs: graph.inputs, outputs, state: graph.state }
  const regions = mapValues(named, (nodes) => reserveInOrder(Object.values(nodes))) as Record<
    keyof typeof named,
    Region
  >
  reserveInOrder(Object.values(nextState))
  const bound = [...new Set([...setup, ...step].flatMap(getNodes))].filter((node) => !addresses.has(node))
  const computedOnce = new Set(setup.flatMap(getNodes))
  reserveInOrder(
    bound.filter((node) => node.kind === 'source' || computedOnce.has(node)),
    1,
  )
  const scratch = allocateByLifetime(
    step.map((batch) => getNodes(batch).filter((node) => !addresses.has(node))),
    getWordCount,
  )
  reserve(scratch.offsets, scratch.size)

  // State is overwritten last, when nothing reads its old value any more.
  const updates = Object.entries(nextState).map(([key, next]) =>
    createCopyShader(next, graph.state[key], options),
  )
  step.push(...Map.groupBy(updates, getDispatchKey).values())

  const shaders = [...new Set([...setup, ...step].map(([{ code }]) => code))]
  const toDispatch = (batch: Shader[]): Dispatch => {
    const [{ label, code, workgroups }] = batch
    const getBase = ({ node, offset }: Binding, replica: number) =>
      (getStart(node) + replica * (addresses.get(node)?.stride ?? 0)) / VECTOR + offset
    const bases = Array.from({ length: replicaCount }, (_, replica) =>
      batch.flatMap(({ bindings }) => bindings.map((binding) => getBase(binding, replica))),
    )
    return {
      label,
      shader: shaders.indexOf(code),
      workgroups: [...workgroups, replicaCount * batch.length],
      bases: Uint32Array.from(bases.flat()),
    }
  }
  const constants = bound.flatMap((node) =>
    node.kind === 'source' && node.values ? { start: getStart(node), values: node.values } : [],
  )
  const getOffsets = (name: keyof typeof named) =>
    mapValues(named[name], (node) => getStart(node) - regions[name].start)
  return {
    plan: {
      ...regions,
      wordCount,
      constants,
      shaders,
      setup: setup.map(toDispatch),
      step: step.map(toDispatch),
    },
    offsets: { inputs: getOffsets('inputs'), outputs: getOffsets('outputs'), state: getOffsets('state') },
  }
}

/** Copies whole vectors, for which the padding of both arrays leaves room. */
function createCopyShader(source: GraphNode, target: GraphNode, options: PlanOptions): Shader {
  const size = alignSize(source.size)
  const padded: GraphNode = { kind: 'source', size, inputs: [] }
  const copy = createView(padded)
  const fusion = fuseKernels([copy])
  const shader = createShaders(fusion, [copy], options).getShader(fusion.kernels[0])
  return {
    ...shader,
    label: `state update [${size}]`,
    bindings: shader.bindings.map(({ node }) => ({ node: node === copy ? target : source, offset: 0 })),
  }
}
