// The compiler's intermediate form. A node is a flat float32 array, so reshaping costs nothing.
import { Index } from './indexExpression.ts'

/** What a formula needs of the shader that evaluates it. */
export interface Evaluator {
  /** The WGSL name of one element. */
  read(node: GraphNode, index: Index): string
  /** Names a u32 expression whose value is below `extent`. */
  bindIndex(code: string, extent: number): Index
}

interface BaseNode {
  size: number
  inputs: GraphNode[]
}

/** An input or state array, or a constant if it has `values`. */
export interface SourceNode extends BaseNode {
  kind: 'source'
  values?: Float32Array
}

/** Each element is a WGSL expression over elements of the inputs. A view only moves elements. */
export interface FormulaNode extends BaseNode {
  kind: 'formula'
  isView: boolean
  evaluate(index: Index, evaluator: Evaluator): string
  /** Set on a part of a concatenation, which is written straight into it. */
  destination?: { node: GraphNode; offset: number; mapIndex(index: Index): Index }
}

/** A contiguous range of its input. The offset stays out of the shader, so that equal layers share one. */
export interface RangeNode extends BaseNode {
  kind: 'range'
  offset: number
}

export interface ConcatenationNode extends BaseNode {
  kind: 'concatenation'
}

/** The extents [kept, reduced, kept, reduced] of a row-major array. */
export type IterationSpace = [number, number, number, number]

export interface ReductionNode extends BaseNode {
  kind: 'reduction'
  operator: 'sum' | 'max' | 'min'
  space: IterationSpace
}

/** A matrix that is never stored, such as a convolution's windows. */
export interface Operand {
  node: GraphNode
  /** Whether neighbours along the summed axis are neighbours in memory. */
  isDepthContiguous: boolean
  /** `outer` is a row of the left operand or a column of the right. The element is zero unless all `guards` hold. */
  locate(outer: Index, depth: Index, evaluator: Evaluator): { index: Index; guards?: string[] }
}

/** [splits, rows, columns]: the partial matrix products over each `splitDepth` of the summed axis. */
export interface ProductNode extends BaseNode {
  kind: 'product'
  label: string
  rows: number
  columns: number
  depth: number
  splitDepth: number
  left: Operand
  right: Operand
}

export type GraphNode = SourceNode | FormulaNode | RangeNode | ConcatenationNode | ReductionNode | ProductNode

export interface Graph {
  inputs: Record<string, GraphNode>
  state: Record<string, GraphNode>
  outputs: Record<string, GraphNode>
  nextState: Record<string, GraphNode>
}

const MAX_FLOAT32 = 3.4028234e38
/** A longer sum in a product with few results is split among workgroups. */
const SPLIT = { depth: 256, maxResults: 2 ** 16 }
/** A longer reduction takes two passes, because one workgroup computes each result. */
const MAX_REDUCED = 2 ** 16

export function createFormula(
  size: number,
  inputs: GraphNode[],
  evaluate: FormulaNode['evaluate'],
  isView = false,
): FormulaNode {
  return { kind: 'formula', size, inputs, evaluate, isView }
}

export function createView(
  input: GraphNode,
  size = input.size,
  mapIndex: (index: Index, evaluator: Evaluator) => Index = (index) => index,
) {
  return createFormula(
    size,
    [input],
    (index, evaluator) => evaluator.read(input, mapIndex(index, evaluator)),
    true,
  )
}

/** WGSL has no infinite literal, so infinities become the largest finite numbers. */
export const formatFloat = (value: number) => `(${Math.max(-MAX_FLOAT32, Math.min(MAX_FLOAT32, value))}f)`

export function createLiteral(value: number, size: number): FormulaNode {
  return createFormula(size, [], () => formatFloat(value), true)
}

export function createConstant(values: Float32Array): GraphNode {
  if (values.every((value) => value === values[0])) return createLiteral(values[0] ?? 0, values.length)
  return { kind: 'source', size: values.length, inputs: [], values }
}

/** All inputs have one size. */
export function createElementwise(
  inputs: GraphNode[],
  format: (...elements: string[]) => string,
): FormulaNode {
  return createFormula(inputs[0].size, inputs, (index, evaluator) =>
    format(...inputs.map((input) => evaluator.read(input, index))),
  )
}

export function createRange(input: GraphNode, offset: number, size: number): GraphNode {
  if (size === input.size) return input
  if (input.kind === 'range') return createRange(input.inputs[0], input.offset + offset, size)
  return { kind: 'range', size, inputs: [input], offset }
}

/** Each part is a matrix of `rowCount` rows, and they are joined side by side. */
export function createConcatenation(parts: GraphNode[], rowCount: number): GraphNode {
  const size = parts.reduce((sum, part) => sum + part.size, 0)
  const node: ConcatenationNode = { kind: 'concatenation', size, inputs: [] }
  let offset = 0
  for (const part of parts) {
    const width = part.size / rowCount
    const mapIndex = (index: Index) =>
      index
        .divide(width)
        .multiply(size / rowCount)
        .add(index.modulo(width))
    node.inputs.push({ ...createView(part), destination: { node, offset, mapIndex } })
    offset += width
  }
  return node
}

export function createReduction(
  input: GraphNode,
  operator: ReductionNode['operator'],
  space: IterationSpace,
): GraphNode {
  const [outer, reduced, inner, innerReduced] = space
  if (reduced * innerReduced === 1) return input
  if (reduced * innerReduced > MAX_REDUCED && (innerReduced === 1 || inner * reduced === 1)) {
    const length = reduced * innerReduced
    let chunk = 4096
    while (length % chunk !== 0) chunk--
    if (chunk > 1) {
      const partial = createReduction(input, operator, [(outer * length) / chunk, chunk, inner, 1])
      return createReduction(partial, operator, [outer, length / chunk, inner, 1])
    }
  }
  // One form for each space, so that reductions over it fuse.
  if (inner === 1) space = [1, 1, outer, reduced * innerReduced]
  else if (reduced === 1) space = [1, 1, outer * inner, innerReduced]
  return { kind: 'reduction', size: outer * inner, inputs: [input], operator, space }
}

export function createProduct(
  product: Omit<ProductNode, 'kind' | 'size' | 'inputs' | 'splitDepth'>,
): GraphNode {
  const { rows, columns, depth, left, right } = product
  const isSplit = !left.isDepthContiguous && depth > SPLIT.depth && rows * columns <= SPLIT.maxResults
  const splitDepth = isSplit ? SPLIT.depth : depth
  const splits = Math.ceil(depth / splitDepth)
  const inputs = [left.node, right.node]
  const partial: ProductNode = {
    ...product,
    kind: 'product',
    size: splits * rows * columns,
    inputs,
    splitDepth,
  }
  return createReduction(partial, 'sum', [1, splits, rows * columns, 1])
}

/** The nodes that `roots` depend on, each after its inputs. Iterative, because an unrolled LSTM is thousands deep. */
export function sortTopologically(roots: GraphNode[]): GraphNode[] {
  const sorted = new Set<GraphNode>()
  const stack = roots.toReversed().map((node) => ({ node, nextInput: 0 }))
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const input = top.node.inputs[top.nextInput++]
    if (!input) {
      sorted.add(top.node)
      stack.pop()
    } else if (!sorted.has(input)) stack.push({ node: input, nextInput: 0 })
  }
  return [...sorted]
}
