// What both product shaders share: a workgroup's tile of the result, and the loop that streams operands through workgroup memory.
import type { Kernel } from '../compiler/fusion.ts'
import type { Operand, ProductNode } from '../compiler/graph.ts'
import { Index, ravelIndex, unravelIndex } from '../compiler/indexExpression.ts'
import { createSequence, ShaderBuilder, type ShaderContext, VECTOR } from './builder.ts'

export interface Tile {
  rows: number
  columns: number
  depth: number
  threadCount: number
}

/** Copies a vector of an operand's tile to workgroup memory. It starts at [outer, depth] within the tile. */
export type StageVector = (outer: Index, depth: Index, vector: string) => void

const LANES = createSequence(VECTOR)

export class TiledProduct {
  readonly builder: ShaderBuilder
  private readonly kernel: Kernel
  private readonly product: ProductNode
  private readonly tile: Tile
  private readonly split: Index
  private readonly firstRow: Index
  private readonly firstColumn: Index

  constructor(kernel: Kernel, context: ShaderContext, tile: Tile) {
    this.kernel = kernel
    this.tile = tile
    const { rows, columns, size } = (this.product = kernel.members[0] as ProductNode)
    const grid = [size / rows / columns, Math.ceil(rows / tile.rows), Math.ceil(columns / tile.columns)]
    this.builder = new ShaderBuilder(context, kernel.members, tile.threadCount, grid[0] * grid[1] * grid[2])
    const [split, row, column] = unravelIndex(this.builder.workgroup, grid)
    this.split = split
    this.firstRow = row.multiply(tile.rows)
    this.firstColumn = column.multiply(tile.columns)
  }

  get label(): string {
    const { label, rows, columns, depth } = this.product
    return `${label} [${rows}×${depth}]·[${depth}×${columns}]`
  }

  /**
   * Calls `accumulate` for each tile along the summed axis, while the next is being fetched into registers.
   * The left operand's vectors run along its contiguous axis, and the right operand's along its columns.
   */
  streamOperands(stageLeft: StageVector, stageRight: StageVector, accumulate: () => void): void {
    const { builder, product, tile } = this
    const tileCount = Math.ceil(product.splitDepth / tile.depth)
    const fetchTiles = (tileIndex: Index, guards: string[]) => {
      const firstDepth = this.split.multiply(product.splitDepth).add(tileIndex.multiply(tile.depth))
      const pending = [
        ...this.fetchTile(product.left, firstDepth, guards, stageLeft),
        ...this.fetchTile(product.right, firstDepth, guards, stageRight),
      ]
      return () => (pending.forEach((stage) => stage()), builder.emit('workgroupBarrier();'))
    }
    fetchTiles(new Index(), [])()
    builder.emitLoop(tileCount, (iteration) => {
      const next = builder.bindIndex(`${iteration.add(1)}`, tileCount)
      const stage = tileCount > 1 ? fetchTiles(next, [`(${next}<${tileCount}u)`]) : undefined
      accumulate()
      builder.emit('workgroupBarrier();')
      stage?.()
    })
  }

  /** Evaluates and stores the kernel's members, given the product at four neighbouring columns of the tile. */
  writeVector(row: Index, column: Index, vector: string): void {
    const { builder, product } = this
    const clampedRow = builder.clampIndex(this.firstRow.add(row), product.rows)
    const indices = this.clampLanes(this.firstColumn.add(column), product.columns).map((clampedColumn) =>
      ravelIndex([this.split, clampedRow, clampedColumn], [0, product.rows, product.columns]),
    )
    indices.forEach((index, lane) => builder.define(product, index, `${vector}[${lane}]`))
    for (const node of this.kernel.stored) builder.write(node, indices)
  }

  private clampLanes(first: Index, extent: number): Index[] {
    if (extent % VECTOR !== 0) return LANES.map((lane) => this.builder.clampIndex(first.add(lane), extent))
    const vector = this.builder.clampIndex(first.divide(VECTOR), extent / VECTOR)
    return LANES.map((lane) => vector.multiply(VECTOR).add(lane))
  }

  /** Emits this thread's loads, and returns the functions that stage them. */
  private fetchTile(
    operand: Operand,
    firstDepth: Index,
    guards: string[],
    stage: StageVector,
  ): (() => void)[] {
    const { builder, product, tile } = this
    const isLeft = operand === product.left
    const [firstOuter, outerExtent, tileExtent] = isLeft
      ? [this.firstRow, product.rows, tile.rows]
      : [this.firstColumn, product.columns, tile.columns]
    const isAlongDepth = isLeft && operand.isDepthContiguous
    const [outerStep, depthStep] = isAlongDepth ? [1, VECTOR] : [VECTOR, 1]
    const shape = [tileExtent / outerStep, tile.depth / depthStep]
    const vectorCount = shape[0] * shape[1]

    return createSequence(Math.ceil(vectorCount / tile.threadCount)).map((round) => {
      // Neighbouring threads read along the contiguous axis.
      const slot = builder.thread.add(round * tile.threadCount).modulo(vectorCount)
      const position = operand.isDepthContiguous
        ? unravelIndex(slot, shape)
        : unravelIndex(slot, shape.toReversed()).reverse()
      const [outer, depth] = [position[0].multiply(outerStep), position[1].multiply(depthStep)]
      const [globalOuter, globalDepth] = [firstOuter.add(outer), firstDepth.add(depth)]
      const outers = isAlongDepth
        ? LANES.map(() => builder.clampIndex(globalOuter, outerExtent))
        : this.clampLanes(globalOuter, outerExtent)
      const depths = isAlongDepth
        ? this.clampLanes(globalDepth, product.depth)
        : LANES.map(() => builder.clampIndex(globalDepth, product.depth))
      const elements = LANES.map((lane) => {
        const { index, guards: own = [] } = operand.locate(outers[lane], depths[lane], builder)
        const last = globalDepth.add(isAlongDepth && product.depth % VECTOR !== 0 ? lane : 0)
        const inRange = last.maximum < product.depth ? [] : [`(${last}<${product.depth}u)`]
        return { lane, index, guard: [...guards, ...inRange, ...own].join('&') }
      })
      const vector = builder.bindFresh('vec4f()', 'var')
      for (const [guard, group] of Map.groupBy(elements, (element) => element.guard))
        builder.emitBlock(guard && `if(${guard})`, () => {
          const values = group.map(({ index }) => builder.read(operand.node, index))
          if (group.length === VECTOR) builder.emit(`${vector}=vec4f(${values});`)
          else group.forEach(({ lane }, index) => builder.emit(`${vector}[${lane}]=${values[index]};`))
        })
      return () => stage(outer, depth, vector)
    })
  }
}
