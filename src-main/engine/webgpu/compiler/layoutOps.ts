// Shaped operations that only move elements, and reductions over axes.
import { countElements } from '../../tf.ts'
import {
  createFormula,
  createRange,
  createReduction,
  createView,
  formatFloat,
  type GraphNode,
  type IterationSpace,
  type ReductionNode,
} from './graph.ts'
import { Index, ravelIndex, unravelIndex } from './indexExpression.ts'

export interface Value {
  node: GraphNode
  shape: number[]
}

export const getStrides = (shape: number[]) => shape.map((_, axis) => countElements(shape.slice(axis + 1)))

/** Element [i, j, …] of the result is element `offset` + i · strides[0] + j · strides[1] + … of `input`. */
export function createStridedView(input: GraphNode, shape: number[], strides: number[], offset = 0): Value {
  // Merging axes that are contiguous keeps divisions out of the index.
  const axes: { extent: number; stride: number }[] = []
  for (const [axis, extent] of shape.entries()) {
    const [last, stride] = [axes.at(-1), strides[axis]]
    if (last?.stride === extent * stride) Object.assign(last, { extent: last.extent * extent, stride })
    else if (extent > 1) axes.push({ extent, stride })
  }
  const size = countElements(shape)
  if (size === 1 || (axes.length === 1 && axes[0].stride === 1))
    return { node: createRange(input, offset, size), shape }
  const extents = axes.map(({ extent }) => extent)
  const mapIndex = (index: Index) =>
    unravelIndex(index, extents).reduce(
      (sum, coordinate, axis) => sum.add(coordinate.multiply(axes[axis].stride)),
      new Index(offset),
    )
  return { node: createView(input, size, mapIndex), shape }
}

export function broadcastValue({ node, shape }: Value, target: number[]): Value {
  const strides = getStrides(shape).map((stride, axis) => (shape[axis] === 1 ? 0 : stride))
  return createStridedView(node, target, [
    ...new Array<number>(target.length - shape.length).fill(0),
    ...strides,
  ])
}

export function sliceValue({ node, shape }: Value, begin: number[], size: number[]): Value {
  const strides = getStrides(shape)
  return createStridedView(
    node,
    size,
    strides,
    begin.reduce((sum, start, axis) => sum + start * strides[axis], 0),
  )
}

export function tileValue({ node, shape }: Value, repeats: number[]): Value {
  const tiled = createStridedView(
    node,
    shape.flatMap((extent, axis) => [repeats[axis], extent]),
    getStrides(shape).flatMap((stride) => [0, stride]),
  )
  return { node: tiled.node, shape: shape.map((extent, axis) => extent * repeats[axis]) }
}

export function padValue(value: Value, paddings: number[][], fill: number): Value {
  const shape = value.shape.map((extent, axis) => paddings[axis][0] + extent + paddings[axis][1])
  if (countElements(shape) === value.node.size) return value
  const node = createFormula(
    countElements(shape),
    [value.node],
    (index, evaluator) => {
      const guards: string[] = []
      const coordinates = unravelIndex(index, shape).map((coordinate, axis) => {
        const extent = value.shape[axis]
        if (extent === shape[axis]) return coordinate
        // Below zero, a u32 wraps to a large value.
        const shifted = `${evaluator.bindIndex(`${coordinate}`, Infinity)}-${paddings[axis][0]}u`
        guards.push(`(${shifted}<${extent}u)`)
        return evaluator.bindIndex(`min(${shifted},${extent - 1}u)`, extent)
      })
      const element = evaluator.read(value.node, ravelIndex(coordinates, value.shape))
      return `select(${formatFloat(fill)},${element},${guards.join('&')})`
    },
    true,
  )
  return { node, shape }
}

/** The result keeps the reduced axes, with extent 1. */
export function reduceValue(
  { node, shape }: Value,
  operator: ReductionNode['operator'],
  axes: number[],
): Value {
  // Runs of kept and reduced axes in turn, starting and ending as `IterationSpace` does.
  const runs = [1]
  for (const [axis, extent] of shape.entries()) {
    if (extent > 1 && axes.includes(axis) === (runs.length % 2 === 1)) runs.push(extent)
    else runs[runs.length - 1] *= extent
  }
  const result = shape.map((extent, axis) => (axes.includes(axis) ? 1 : extent))
  if (runs.length <= 4)
    return {
      node: createReduction(node, operator, [...runs, 1, 1, 1].slice(0, 4) as IterationSpace),
      shape: result,
    }
  const partial = reduceValue({ node, shape }, operator, axes.slice(-1))
  return reduceValue(partial, operator, axes.slice(0, -1))
}
