// A tfjs back end that computes nothing: its kernels build a graph. Tracing needs neither libtensorflow nor memory for activations.
import type * as Tfjs from '@tensorflow/tfjs'
import type { Step } from '../../program.ts'
import { type HostArrays, mapValues, countElements, type Tensor, type Tensors, tf } from '../../tf.ts'
import { createConstant, type Graph, type GraphNode } from './graph.ts'
import { LOWERINGS, type TypedValue } from './lowering.ts'

const TRACING_BACKEND = 'graph'

const nodes = new WeakMap<object, GraphNode>()
const getNode = ({ dataId }: Tfjs.TensorInfo) => nodes.get(dataId) as GraphNode

function createDataId(node: GraphNode): object {
  const dataId = {}
  nodes.set(dataId, node)
  return dataId
}

const createTensorInfo = ({ node, shape, dtype = 'float32' }: TypedValue): Tfjs.TensorInfo => ({
  dataId: createDataId(node),
  shape,
  dtype,
})

function registerTracingBackend(): void {
  const toNode = (values: Tfjs.TypedArray) =>
    createConstant(values instanceof Float32Array ? values : Float32Array.from(values))
  const backend = Object.assign(new tf.KernelBackend(), {
    write: (values: Tfjs.TypedArray) => createDataId(toNode(values)),
    readSync() {
      throw new Error('A traced step read a tensor back, which would freeze its value.')
    },
    incRef() {},
    numDataIds: () => 0,
    disposeData: () => true,
    floatPrecision: () => 32,
    dispose() {},
  })
  tf.registerBackend(TRACING_BACKEND, () => backend, -1)
  tf.findBackend(TRACING_BACKEND)
  for (const [kernelName, lower] of Object.entries(LOWERINGS)) {
    const kernelFunc: Tfjs.KernelFunc = ({ inputs, attrs }) => {
      const values = mapValues(inputs as Tensors, (input) => ({
        node: getNode(input),
        shape: input.shape,
        dtype: input.dtype,
      }))
      return [lower(values, attrs as never)].flat().map(createTensorInfo)
    }
    // SplitV is the only kernel whose result is a list.
    const single: Tfjs.KernelFunc = (parameters) => (kernelFunc(parameters) as Tfjs.TensorInfo[])[0]
    tf.registerKernel({
      kernelName,
      backendName: TRACING_BACKEND,
      kernelFunc: kernelName === 'SplitV' ? kernelFunc : single,
    })
  }
}

/** Runs tfjs ops for their shapes alone. */
export function runSymbolically<Result>(work: () => Result): Result {
  if (!tf.findBackendFactory(TRACING_BACKEND)) registerTracingBackend()
  const previous = tf.getBackend()
  // With a back end that is already initialised, setBackend takes effect before it returns.
  void tf.setBackend(TRACING_BACKEND)
  tf.engine().startScope()
  try {
    return work()
  } finally {
    tf.engine().endScope()
    void tf.setBackend(previous)
  }
}

/** Only the shapes of `example` and `initial` are used. */
export function traceGraph(
  step: Step,
  example: HostArrays,
  initial: HostArrays,
): Graph & { outputShapes: Record<string, number[]> } {
  const createSources = (arrays: HostArrays) =>
    mapValues(arrays, ({ shape }): Tensor => {
      const node: GraphNode = { kind: 'source', size: countElements(shape), inputs: [] }
      return tf.engine().makeTensorFromTensorInfo(createTensorInfo({ node, shape }))
    })
  return runSymbolically(() => {
    const [inputs, state] = [example, initial].map(createSources)
    const result = step(inputs, state)
    return {
      inputs: mapValues(inputs, getNode),
      state: mapValues(state, getNode),
      outputs: mapValues(result.outputs, getNode),
      nextState: mapValues(result.state ?? {}, getNode),
      outputShapes: mapValues(result.outputs, ({ shape }) => shape),
    }
  })
}
