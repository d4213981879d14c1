// The shader for elementwise formulas and reductions. A workgroup owns whole reductions, so a normalisation's
// statistics, its result and the activation after it take one dispatch.
import { type Kernel, getSpaceIndices } from '../compiler/fusion.ts'
import { formatFloat, type GraphNode, type IterationSpace, type ReductionNode } from '../compiler/graph.ts'
import { Index, unravelIndex } from '../compiler/indexExpression.ts'
import {
  createSequence,
  roundUpToPowerOfTwo,
  type Shader,
  ShaderBuilder,
  type ShaderContext,
  VECTOR,
} from './builder.ts'

const OPERATORS = {
  sum: { identity: 0, combine: (a: string, b: string) => `${a}+${b}` },
  max: { identity: -Infinity, combine: (a: string, b: string) => `max(${a},${b})` },
  min: { identity: Infinity, combine: (a: string, b: string) => `min(${a},${b})` },
}

const THREADS = 256
/** Two kept vectors fill a 32-byte memory sector. */
const LAYOUT = { minKeptVectors: 2, vectorsPerThread: 4, unrolledVectors: 4 }
/** Threads add this many partial results between barriers. */
const RADIX = 8

/** How threads divide a space whose innermost axis is counted in vectors. */
function chooseLayout([outer, reduced, inner, innerReduced]: IterationSpace, maxThreads: number) {
  const [keptCount, reducedCount] = [outer * inner, reduced * innerReduced]
  // Threads that read neighbouring addresses come first, so that a warp's loads coalesce.
  const innerSharers = Math.min(innerReduced & -innerReduced, RADIX)
  const minKept = innerReduced === 1 ? Math.min(keptCount, LAYOUT.minKeptVectors) : 1
  const requested = Math.max(innerSharers, roundUpToPowerOfTwo(reducedCount / LAYOUT.vectorsPerThread))
  const sharers = reducedCount <= RADIX && innerReduced === 1 ? 1 : Math.min(requested, maxThreads / minKept)
  const keptPerWorkgroup = Math.min(roundUpToPowerOfTwo(keptCount), Math.max(minKept, THREADS / sharers))
  return { keptCount, reducedCount, innerSharers, sharers, keptPerWorkgroup }
}

/** Groups the reductions into passes: each pass needs only the results of earlier ones. */
function groupIntoPasses({ members }: Kernel, materialised: Set<GraphNode>): ReductionNode[][] {
  const countPasses = (node: GraphNode): number =>
    materialised.has(node) && !members.includes(node)
      ? 0
      : Math.max(0, ...node.inputs.map(countPasses)) + Number(node.kind === 'reduction')
  const reductions = members.filter((member) => member.kind === 'reduction')
  return Object.values(Object.groupBy(reductions, countPasses)) as ReductionNode[][]
}

export function createReductionShader(kernel: Kernel, context: ShaderContext, maxThreads: number): Shader {
  const { space, members, stored } = kernel
  const vectorAxis = space[3] > 1 ? 3 : 2
  const lanes = createSequence(space[vectorAxis] % VECTOR === 0 ? VECTOR : 1)
  const keptLanes = vectorAxis === 2 ? lanes : [0]
  const extents = space.with(vectorAxis, space[vectorAxis] / lanes.length) as IterationSpace
  const { keptCount, reducedCount, innerSharers, sharers, keptPerWorkgroup } = chooseLayout(
    extents,
    maxThreads,
  )
  const threadCount = sharers * keptPerWorkgroup
  const builder = new ShaderBuilder(context, members, threadCount, Math.ceil(keptCount / keptPerWorkgroup))

  const [outerSharer, keptSlot, innerSharer] = unravelIndex(builder.thread, [
    sharers / innerSharers,
    keptPerWorkgroup,
    innerSharers,
  ])
  const sharer = outerSharer.multiply(innerSharers).add(innerSharer)
  const bindCoordinates = (index: Index, shape: number[]) =>
    unravelIndex(builder.clampIndex(index, shape[0] * shape[1]), shape).map((coordinate, axis) =>
      builder.bindIndex(`${coordinate}`, shape[axis]),
    )
  const [outer, inner] = bindCoordinates(builder.workgroup.multiply(keptPerWorkgroup).add(keptSlot), [
    extents[0],
    extents[2],
  ])
  const getIndices = ([reduced, innerReduced]: Index[]) =>
    lanes.map((lane) => {
      const coordinates = [outer, reduced, inner, innerReduced]
      return getSpaceIndices(
        space,
        coordinates.with(vectorAxis, coordinates[vectorAxis].multiply(lanes.length).add(lane)),
      )
    })
  const keptIndices = getIndices([new Index(), new Index()])
    .slice(0, keptLanes.length)
    .map(({ kept }) => kept)

  /** Without a loop, values stay in registers from one pass to the next. */
  const forEachVector = (visit: (indices: Index[], guard?: string) => void) => {
    const count = Math.ceil(reducedCount / sharers)
    const unrolled = count <= RADIX ? count : LAYOUT.unrolledVectors
    builder.emitLoop(Math.ceil(count / unrolled), (iteration) => {
      for (const step of createSequence(unrolled)) {
        const position = iteration.multiply(unrolled).add(step).multiply(sharers).add(sharer)
        const indices = getIndices(bindCoordinates(position, [extents[1], extents[3]])).map(
          ({ full }) => full,
        )
        visit(indices, position.maximum < reducedCount ? undefined : `${position}<${reducedCount}u`)
      }
    })
  }

  const type = keptLanes.length > 1 ? 'vec4f' : 'f32'
  const passes = groupIntoPasses(kernel, context.materialised)
  if (sharers > 1) builder.declare(`var<workgroup> partials:array<${type},${threadCount}>;`)
  /** Leaves every sharer with the whole result. */
  const combineSharers = (total: string, combine: (a: string, b: string) => string) => {
    const getSlot = (other: Index) => `partials[${other.multiply(keptPerWorkgroup).add(keptSlot)}]`
    const gather = (first: Index, stride: number, count: number) =>
      createSequence(count)
        .map((step) => getSlot(first.add(step * stride)))
        .reduce(combine)
    builder.emit(`${getSlot(sharer)}=${total};workgroupBarrier();`)
    let count = sharers
    for (; count > RADIX; count /= RADIX)
      builder.emit(
        `if(${sharer}<${count / RADIX}u){${getSlot(sharer)}=${gather(sharer, count / RADIX, RADIX)};}workgroupBarrier();`,
      )
    builder.emit(`${total}=${gather(new Index(), 1, count)};workgroupBarrier();`)
  }

  for (const reductions of passes) {
    const identities = reductions.map(
      ({ operator }) => `${type}(${formatFloat(OPERATORS[operator].identity)})`,
    )
    const totals = identities.map((identity) => builder.bindFresh(identity, 'var'))
    forEachVector((indices, guard) =>
      reductions.forEach(({ inputs, operator }, index) => {
        const { combine } = OPERATORS[operator]
        const elements = indices.map((element) => builder.read(inputs[0], element))
        const value = keptLanes.length > 1 ? `vec4f(${elements})` : `(${elements.reduce(combine)})`
        builder.emit(
          `${totals[index]}=${combine(totals[index], guard ? `select(${identities[index]},${value},${guard})` : value)};`,
        )
      }),
    )
    reductions.forEach((reduction, index) => {
      if (sharers > 1) combineSharers(totals[index], OPERATORS[reduction.operator].combine)
      for (const lane of keptLanes)
        builder.define(
          reduction,
          keptIndices[lane],
          keptLanes.length > 1 ? `${totals[index]}[${lane}]` : totals[index],
        )
    })
  }

  const { full = [], kept = [] } = Object.groupBy(stored, ({ size }) =>
    passes.length > 0 && size === space[0] * space[2] ? 'kept' : 'full',
  )
  if (full.length > 0) forEachVector((indices) => full.forEach((node) => builder.write(node, indices)))
  if (kept.length > 0)
    builder.emitBlock(`if(${sharer}==0u)`, () => kept.forEach((node) => builder.write(node, keptIndices)))
  return builder.finish(
    passes.length > 0 ? `reduction [${space}], ${passes.length} passes` : `elementwise [${space[2]}]`,
  )
}
