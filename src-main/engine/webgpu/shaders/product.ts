// The float32 product shader: each thread accumulates a block of the workgroup's tile in registers.
import type { Kernel } from '../compiler/fusion.ts'
import type { ProductNode } from '../compiler/graph.ts'
import { type Index, unravelIndex } from '../compiler/indexExpression.ts'
import { createSequence, roundUpToPowerOfTwo, type Shader, type ShaderContext, VECTOR } from './builder.ts'
import { TiledProduct } from './productTiles.ts'

interface Blocking {
  rows: number
  columns: number
  depth: number
  threadRows: number
  threadColumns: number
  /** Groups of threads that share the summed axis, which shortens a product too small to fill the GPU. */
  slices: number
}

function chooseBlocking(product: ProductNode): Blocking {
  const fitColumns = (max: number) => Math.min(max, Math.max(VECTOR, roundUpToPowerOfTwo(product.columns)))
  if (product.size >= 2 ** 20 && product.columns >= 32) {
    const columns = fitColumns(128)
    return { rows: 128, columns, depth: 16, threadRows: 8, threadColumns: columns >= 64 ? 8 : 4, slices: 1 }
  }
  const block = { threadRows: 4, threadColumns: 4 }
  if (product.size >= 2 ** 18) {
    const columns = fitColumns(64)
    return { ...block, rows: columns >= 32 ? 64 : 128, columns, depth: 16, slices: 1 }
  }
  const depth = product.splitDepth >= 128 ? 64 : product.splitDepth > 16 ? 32 : 16
  const columns = fitColumns(32)
  return { ...block, rows: columns >= 32 ? 32 : 64, columns, depth, slices: depth > 16 ? 4 : 1 }
}

export function createProductShader(kernel: Kernel, context: ShaderContext): Shader {
  const product = kernel.members[0] as ProductNode
  const { rows, columns, depth, threadRows, threadColumns, slices } = chooseBlocking(product)
  const grid = [slices, rows / threadRows, columns / threadColumns]
  const threadCount = grid[0] * grid[1] * grid[2]
  const tiled = new TiledProduct(kernel, context, { rows, columns, depth, threadCount })
  const { builder } = tiled
  const [slice, threadRow, threadColumn] = unravelIndex(builder.thread, grid)

  // Workgroup memory holds vectors. One more in each line keeps neighbouring lines in different banks.
  const { isDepthContiguous } = product.left
  const [leftPitch, rightPitch] = [(isDepthContiguous ? depth : rows) / VECTOR + 1, columns / VECTOR + 1]
  const rightStart = leftPitch * (isDepthContiguous ? rows : depth)
  const getLeftSlot = (row: Index, step: Index) =>
    `tile[${isDepthContiguous ? row.multiply(leftPitch).add(step.divide(VECTOR)) : step.multiply(leftPitch).add(row.divide(VECTOR))}]`
  const getRightSlot = (column: Index, step: Index) =>
    `tile[${step.multiply(rightPitch).add(column.divide(VECTOR)).add(rightStart)}]`
  const resultCount = (rows * columns) / VECTOR
  builder.declare(
    `var<workgroup> tile:array<vec4f,${Math.max(rightStart + rightPitch * depth, slices > 1 ? slices * resultCount : 0)}>;`,
  )

  // Neighbouring threads own neighbouring vectors.
  const ownRows = createSequence(threadRows).map((index) =>
    isDepthContiguous
      ? threadRow.add(index * grid[1])
      : threadRow
          .add(Math.floor(index / VECTOR) * grid[1])
          .multiply(VECTOR)
          .add(index % VECTOR),
  )
  const ownColumns = createSequence(threadColumns / VECTOR).map((index) =>
    threadColumn.add(index * grid[2]).multiply(VECTOR),
  )
  const blocks = ownRows.flatMap((row) =>
    ownColumns.map((column) => ({ row, column, sum: builder.bindFresh('vec4f()', 'var') })),
  )

  tiled.streamOperands(
    (row, step, vector) => builder.emit(`${getLeftSlot(row, step)}=${vector};`),
    (column, step, vector) => builder.emit(`${getRightSlot(column, step)}=${vector};`),
    () =>
      builder.emitLoop(depth / slices / VECTOR, (iteration) => {
        for (const lane of createSequence(VECTOR)) {
          const step = slice
            .multiply(depth / slices)
            .add(iteration.multiply(VECTOR))
            .add(lane)
          for (const { row, column, sum } of blocks) {
            const left = `${builder.bind(getLeftSlot(row, step))}[${isDepthContiguous ? lane : row.constant % VECTOR}]`
            builder.emit(`${sum}=fma(vec4f(${left}),${builder.bind(getRightSlot(column, step))},${sum});`)
          }
        }
      }),
  )

  if (slices === 1) for (const { row, column, sum } of blocks) tiled.writeVector(row, column, sum)
  else {
    for (const { row, column, sum } of blocks)
      builder.emit(
        `tile[${slice.multiply(resultCount).add(row.multiply(columns).add(column).divide(VECTOR))}]=${sum};`,
      )
    builder.emit('workgroupBarrier();')
    for (const round of createSequence(Math.ceil(resultCount / threadCount))) {
      const slot = builder.thread.add(round * threadCount)
      const sum = builder.bindFresh(
        createSequence(slices)
          .map((other) => `tile[${slot.add(other * resultCount)}]`)
          .join('+'),
      )
      const [row, column] = unravelIndex(slot.multiply(VECTOR), [rows, columns])
      tiled.writeVector(row, column, sum)
    }
  }
  return builder.finish(tiled.label)
}
