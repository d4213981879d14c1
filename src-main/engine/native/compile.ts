import type { Precision } from '../../../src-preload/contract/types/devices.ts'
import type { Program, Step } from '../program.ts'
import { mapValues, tf, createTensors, type HostArrays } from '../tf.ts'
import { convertToBfloat16 } from './bfloat16.ts'
import { attribute, DataType, getNativeBackend } from './binding.ts'
import { applyFusions } from './fusions.ts'
import { createGraphNode, getProducerName, type Edge, type GraphNode } from './graph.ts'
import { loadGraph } from './savedModel.ts'
import { traceGraph } from './trace.ts'

const FLOAT = attribute.type('dtype', DataType.float32)
const FLOAT_OP = attribute.type('T', DataType.float32)

/** Traces a step into one TensorFlow graph, whose state stays on the device between calls. */
export function compileNativeStep(
  step: Step,
  example: HostArrays,
  initial: HostArrays,
  precision: Precision,
): Program {
  const nodes: GraphNode[] = []
  const add = (node: GraphNode) => (nodes.push(node), node)
  const describeFloatOutput = (shape: number[]) => [{ shape, dtype: DataType.float32 }]
  const addPlaceholder = (name: string, shape: number[]) =>
    add(
      createGraphNode(
        name,
        'Placeholder',
        [FLOAT, attribute.shape('shape', shape)],
        [],
        describeFloatOutput(shape),
      ),
    ).outputs[0]
  const assign = (name: string, handle: Edge, value: Edge, after: string[] = []) =>
    add({ ...createGraphNode(name, 'AssignVariableOp', [FLOAT], [handle, value]), controlInputs: after }).name
  const addFetchNode = (name: string, edge: Edge, after: string[] = []) =>
    add({ ...createGraphNode(name, 'Identity', [FLOAT_OP], [edge], [edge]), controlInputs: after }).outputs[0]

  const inputs = mapValues(example, ({ shape }, key) => addPlaceholder(`input/${key}`, shape))
  const variables = mapValues(initial, ({ shape }, key) => {
    const settings = [FLOAT, attribute.shape('shape', shape), attribute.string('shared_name', key)]
    const resource = [{ shape: [], dtype: DataType.resource }]
    const [handle] = add(createGraphNode(`variable/${key}`, 'VarHandleOp', settings, [], resource)).outputs
    const [read] = add(
      createGraphNode(`read/${key}`, 'ReadVariableOp', [FLOAT], [handle], describeFloatOutput(shape)),
    ).outputs
    const fed = addPlaceholder(`fed/${key}`, shape)
    // The binding can only fetch tensors, so each assignment is a control input of one.
    const written = addFetchNode(`written/${key}`, fed, [assign(`write/${key}`, handle, fed)])
    return { handle, read, fed, written }
  })

  const traced = traceStep(
    step,
    example,
    initial,
    inputs,
    mapValues(variables, ({ read }) => read),
  )
  traced.nodes.forEach(add)
  const reads = Object.values(variables).map(({ read }) => getProducerName(read))
  const updates = Object.entries(traced.state).map(([key, edge]) =>
    assign(`update/${key}`, variables[key].handle, edge, reads),
  )
  const outputs = mapValues(traced.outputs, (edge, key) => addFetchNode(`output/${key}`, edge, updates))

  const fused = applyFusions(nodes)
  const session = loadGraph(precision === 'bfloat16' ? convertToBfloat16(fused) : fused)
  const { binding } = getNativeBackend()
  const call = (
    feeds: Record<string, Edge>,
    values: HostArrays,
    fetches: Record<string, Edge>,
  ): HostArrays => {
    const ids = Object.entries(feeds).map(([key, { shape }]) =>
      binding.createTensor(shape, DataType.float32, values[key].values),
    )
    const joinEdgeNames = (edges: Record<string, Edge>) =>
      Object.values(edges)
        .map(({ name }) => name)
        .join(',')
    try {
      const results = binding.runSavedModel(session, ids, joinEdgeNames(feeds), joinEdgeNames(fetches))
      ids.push(...results.map(({ id }) => id))
      let index = 0
      return mapValues(fetches, ({ shape }) => ({
        shape,
        values: binding.tensorDataSync(results[index++].id) as Float32Array,
      }))
    } finally {
      for (const id of ids) binding.deleteTensor(id)
    }
  }
  const selectVariableEdges = (part: 'read' | 'fed' | 'written') =>
    mapValues(variables, (variable) => variable[part])

  const program: Program = {
    run: (values) => call(inputs, values, outputs),
    // The binding needs at least one feed, and no read depends on these.
    readState: () => call(inputs, example, selectVariableEdges('read')),
    writeState: (state) => void call(selectVariableEdges('fed'), state, selectVariableEdges('written')),
    [Symbol.dispose]: () => binding.deleteSavedModel(session),
  }
  if (reads.length > 0) program.writeState(initial)
  return program
}

function traceStep(
  step: Step,
  example: HostArrays,
  initial: HostArrays,
  inputEdges: Record<string, Edge>,
  stateEdges: Record<string, Edge>,
) {
  tf.engine().startScope()
  try {
    const [inputs, state] = [createTensors(example), createTensors(initial)]
    const sources = new Map([
      ...Object.keys(inputs).map((key) => [inputs[key], inputEdges[key]] as const),
      ...Object.keys(state).map((key) => [state[key], stateEdges[key]] as const),
    ])
    return traceGraph(sources, () => step(inputs, state))
  } finally {
    tf.engine().endScope()
  }
}
