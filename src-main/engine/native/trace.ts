import type { TFJSBinding } from '@tensorflow/tfjs-node-gpu/dist/tfjs_binding'
import type { StepResult } from '../program.ts'
import { mapValues, type Tensor, type Tensors } from '../tf.ts'
import { attribute, getNativeBackend } from './binding.ts'
import { createGraphNode, type Edge, type GraphNode } from './graph.ts'

/**
 * Runs `callback` once and records the native ops that depend on `sources`. Whatever does not depend on them is
 * computed now and becomes a constant, which freezes weights and folds batch norm for inference.
 */
export function traceGraph(sources: Map<Tensor, Edge>, callback: () => StepResult) {
  const backend = getNativeBackend()
  const originalBinding = backend.binding
  const nodes: GraphNode[] = []
  const getTensorId = (tensor: Tensor) => backend.getInputTensorIds([tensor])[0]
  const varying = new Map([...sources].map(([tensor, edge]) => [getTensorId(tensor), edge]))
  const constants = new Map<number, Edge>()

  const addConstantEdge = (id: number): Edge => {
    const [{ id: copy, shape, dtype }] = originalBinding.executeOp('Identity', [], [id], 1)
    originalBinding.deleteTensor(copy)
    const node = createGraphNode(
      `c${nodes.length}`,
      'Const',
      [attribute.type('dtype', dtype)],
      [],
      [{ shape, dtype }],
    )
    nodes.push({ ...node, content: originalBinding.tensorDataSync(id) })
    constants.set(id, node.outputs[0])
    return node.outputs[0]
  }
  const getEdge = (id: number) => varying.get(id) ?? constants.get(id) ?? addConstantEdge(id)

  const executeOp: TFJSBinding['executeOp'] = (op, attributes, inputIds, outputCount) => {
    const results = originalBinding.executeOp(op, attributes, inputIds, outputCount)
    if (!inputIds.some((id) => varying.has(id))) return results
    const inputs = inputIds.map(getEdge)
    // tfjs-node casts before every mean, even to the type that it has.
    if (op === 'Cast' && inputs[0].dtype === results[0].dtype) varying.set(results[0].id, inputs[0])
    else {
      const node = createGraphNode(`n${nodes.length}`, op, attributes, inputs, results)
      nodes.push(node)
      results.forEach(({ id }, index) => varying.set(id, node.outputs[index]))
    }
    return results
  }
  const tensorDataSync: TFJSBinding['tensorDataSync'] = (id) => {
    if (varying.has(id)) throw new Error('A traced step read a tensor back, which would freeze its value.')
    return originalBinding.tensorDataSync(id)
  }

  backend.binding = Object.create(originalBinding, {
    executeOp: { value: executeOp },
    tensorDataSync: { value: tensorDataSync },
  })
  try {
    const { outputs, state = {} } = callback()
    const getEdges = (tensors: Tensors) => mapValues(tensors, (tensor) => getEdge(getTensorId(tensor)))
    return { outputs: getEdges(outputs), state: getEdges(state), nodes }
  } finally {
    backend.binding = originalBinding
  }
}
