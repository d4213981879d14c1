// Decides which nodes get a value of their own, and fuses those into kernels. All other formulas are inlined.
import { type Evaluator, type GraphNode, type IterationSpace, sortTopologically } from './graph.ts'
import { Index, ravelIndex } from './indexExpression.ts'

/** Nodes that one shader computes. The first is a product, a reduction or a formula, and decides the kind of shader. */
export interface Kernel {
  space: IterationSpace
  members: GraphNode[]
  /** The members that other kernels or the caller read. */
  stored: Set<GraphNode>
  dependencies: Set<Kernel>
  /** The longest chain of dependencies. */
  level: number
  /** It depends on no input or state, so it runs only once. */
  isConstant: boolean
}

export interface Fusion {
  /** Each comes after its dependencies. */
  kernels: Kernel[]
  /** Nodes that are read from memory, unless the kernel that reads them also computes them. */
  materialised: Set<GraphNode>
}

/** In operations. It bounds both recomputation and the size of a shader. */
const MAX_INLINE_COST = 24

function chooseMaterialised(nodes: GraphNode[], roots: GraphNode[], constants: Set<GraphNode>) {
  const materialised = new Set([
    ...roots,
    ...nodes.filter((node) => node.kind !== 'formula' || node.destination),
  ])
  const isInlineView = (node: GraphNode) => node.kind === 'formula' && node.isView && !materialised.has(node)
  const materialiseUnderViews = (node: GraphNode): void =>
    isInlineView(node) ? node.inputs.forEach(materialiseUnderViews) : void materialised.add(node)
  const useCounts = new Map<GraphNode, number>()
  for (const node of nodes.toReversed()) {
    const useCount = isInlineView(node) ? (useCounts.get(node) ?? 0) : 1
    for (const input of node.inputs) {
      useCounts.set(input, (useCounts.get(input) ?? 0) + useCount)
      if (node.kind === 'range') materialised.add(input)
      // A product reads each element many times.
      else if (node.kind === 'product' || (constants.has(input) && !constants.has(node) && input.size > 1))
        materialiseUnderViews(input)
    }
  }

  /** For each inlined node: its operation count, and the materialised nodes that it reads. */
  const inlined = new Map<GraphNode, { cost: number; leaves: Set<GraphNode> }>()
  const getLeaves = (node: GraphNode) =>
    new Set(node.inputs.flatMap((input) => [...(inlined.get(input)?.leaves ?? [input])]))
  for (const node of nodes) {
    if (materialised.has(node)) continue
    const leaves = getLeaves(node)
    const cost = node.inputs.reduce(
      (sum, input) => sum + (inlined.get(input)?.cost ?? 0),
      isInlineView(node) ? 0 : 1,
    )
    const rereads =
      useCounts.get(node) !== 1 && [...leaves].filter(({ size }) => size >= node.size).length > 1
    if (!isInlineView(node) && (cost > MAX_INLINE_COST || rereads)) materialised.add(node)
    else inlined.set(node, { cost, leaves })
  }
  return { materialised, getLeaves }
}

/** The indices of an element of a space, and of its reduced result. */
export function getSpaceIndices(space: IterationSpace, coordinates: Index[]) {
  return { full: ravelIndex(coordinates, space), kept: coordinates[0].multiply(space[2]).add(coordinates[2]) }
}

const getSpaceSize = (space: IterationSpace) => space[0] * space[1] * space[2] * space[3]

/** Whether the thread that evaluates `node` would read only elements of the kernel's members that it computes itself. */
function readsOwnElements(
  node: GraphNode,
  { space, members }: Kernel,
  materialised: Set<GraphNode>,
): boolean {
  const { full, kept } = getSpaceIndices(
    space,
    space.map((extent, axis) => Index.createVariable(`axis${axis}`, extent)),
  )
  const getOwnIndex = ({ size }: GraphNode) => (size === getSpaceSize(space) ? full : kept)
  let isLocal = true
  const evaluator: Evaluator = {
    bindIndex: (_, extent) => Index.createVariable('unknown', extent),
    read(input, index) {
      if (members.includes(input)) isLocal &&= String(index) === String(getOwnIndex(input))
      else if (input.kind === 'formula' && !materialised.has(input)) input.evaluate(index, evaluator)
      else if (input.kind === 'range') isLocal &&= !members.includes(input.inputs[0])
      else if (input.kind === 'concatenation')
        isLocal &&= !input.inputs.some((part) => members.includes(part))
      return ''
    },
  }
  if (node.kind === 'formula') node.evaluate(getOwnIndex(node), evaluator)
  else evaluator.read(node.inputs[0], full)
  return isLocal
}

function fitsSpace(node: GraphNode, { space }: Kernel): boolean {
  if (node.kind === 'reduction') return String(node.space) === String(space)
  return node.kind === 'formula' && (node.size === getSpaceSize(space) || node.size === space[0] * space[2])
}

/** The nodes whose kernels write what a read of `leaf` sees. */
function getWriters(leaf: GraphNode): GraphNode[] {
  if (leaf.kind === 'source') return []
  return leaf.kind === 'range' || leaf.kind === 'concatenation' ? leaf.inputs.flatMap(getWriters) : [leaf]
}

/** `roots` are the results, which are always stored. */
export function fuseKernels(roots: GraphNode[]): Fusion {
  const nodes = sortTopologically(roots)
  const constants = new Set<GraphNode>()
  for (const node of nodes)
    if (node.kind === 'source' ? node.values : node.inputs.every((input) => constants.has(input)))
      constants.add(node)
  const { materialised, getLeaves } = chooseMaterialised(nodes, roots, constants)

  const kernels: Kernel[] = []
  const owners = new Map<GraphNode, Kernel>()
  /** The latest reduction to read each node. Another over the same space can share its pass. */
  const readers = new Map<GraphNode, Kernel>()
  for (const node of nodes) {
    if (!materialised.has(node) || getWriters(node)[0] !== node) continue
    const leaves = [...getLeaves(node)]
    const writers = leaves.flatMap(getWriters)
    const isConstant = constants.has(node)
    const dependencies = new Set(
      writers
        .map((writer) => owners.get(writer) as Kernel)
        .filter((kernel) => kernel.isConstant === isConstant),
    )
    const siblings = node.kind === 'reduction' ? leaves.flatMap((leaf) => readers.get(leaf) ?? []) : []
    // Joining only a kernel above all other dependencies delays nothing, and cannot make a cycle.
    let kernel = [...dependencies, ...siblings].find(
      (candidate) =>
        candidate.isConstant === isConstant &&
        fitsSpace(node, candidate) &&
        dependencies.values().every((other) => other === candidate || other.level < candidate.level) &&
        readsOwnElements(node, candidate, materialised),
    )
    if (!kernel) {
      const space: IterationSpace = node.kind === 'reduction' ? node.space : [1, 1, node.size, 1]
      const level = 1 + Math.max(0, ...dependencies.values().map((dependency) => dependency.level))
      kernels.push(
        (kernel = { space, members: [], stored: new Set(), dependencies: new Set(), level, isConstant }),
      )
    }
    kernel.members.push(node)
    owners.set(node, kernel)
    for (const dependency of dependencies) if (dependency !== kernel) kernel.dependencies.add(dependency)
    for (const writer of writers) if (owners.get(writer) !== kernel) owners.get(writer)?.stored.add(writer)
    if (node.kind === 'reduction') for (const leaf of leaves) readers.set(leaf, kernel)
  }
  for (const root of roots) owners.get(root)?.stored.add(root)
  const getRank = ({ isConstant, level }: Kernel) => (isConstant ? level - nodes.length : level)
  return { kernels: kernels.sort((a, b) => getRank(a) - getRank(b)), materialised }
}
