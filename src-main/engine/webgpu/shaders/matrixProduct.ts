// The float16 product shader for matrix units (tensor cores), with float32 sums. It needs subgroups of 32 threads.
import type { Kernel } from '../compiler/fusion.ts'
import type { ProductNode } from '../compiler/graph.ts'
import { Index, unravelIndex } from '../compiler/indexExpression.ts'
import { createSequence, roundUpToPowerOfTwo, type Shader, type ShaderContext, VECTOR } from './builder.ts'
import { TiledProduct } from './productTiles.ts'

/** The rows, columns and depth of one subgroup matrix. */
export const FRAGMENT = 16
export const SUBGROUP_SIZE = 32
/** In elements. It keeps neighbouring lines in different banks. */
const PADDING = 8
const TILE = { rows: 128, maxColumns: 128, depth: 32, subgroupRows: 32, maxSubgroupColumns: 64 }

export function createMatrixProductShader(kernel: Kernel, context: ShaderContext): Shader {
  const product = kernel.members[0] as ProductNode
  const columns = Math.min(TILE.maxColumns, Math.max(FRAGMENT, roundUpToPowerOfTwo(product.columns)))
  const [rows, depth] = [TILE.rows, TILE.depth]
  const [subgroupRows, subgroupColumns] = [TILE.subgroupRows, Math.min(columns, TILE.maxSubgroupColumns)]
  const grid = [rows / subgroupRows, columns / subgroupColumns]
  const subgroupCount = grid[0] * grid[1]
  const tiled = new TiledProduct(kernel, context, {
    rows,
    columns,
    depth,
    threadCount: subgroupCount * SUBGROUP_SIZE,
  })
  const { builder } = tiled
  const subgroup = Index.createVariable('subgroup', subgroupCount)
  const [firstRow, firstColumn] = unravelIndex(subgroup, grid).map((index, axis) =>
    index.multiply([subgroupRows, subgroupColumns][axis]),
  )

  const [leftPitch, rightPitch] = [depth + PADDING, columns + PADDING]
  const rightStart = rows * leftPitch
  builder.declare(`var<workgroup> tile:array<f16,${rightStart + depth * rightPitch}>;`)
  builder.declare(`var<workgroup> results:array<f32,${subgroupCount * FRAGMENT * FRAGMENT}>;`)
  const stage = (slot: Index, vector: string) => {
    const narrow = builder.bindFresh(`vec4h(${vector})`)
    builder.emit(
      createSequence(VECTOR)
        .map((lane) => `tile[${slot.add(lane)}]=${narrow}[${lane}];`)
        .join(''),
    )
  }
  const loadFragment = (side: string, slot: Index, pitch: number) =>
    builder.bind(
      `subgroupMatrixLoad<subgroup_matrix_${side}<f16,${FRAGMENT},${FRAGMENT}>,row_major>(&tile,${slot},${pitch}u)`,
    )

  const fragments = createSequence(subgroupRows / FRAGMENT).flatMap((row) =>
    createSequence(subgroupColumns / FRAGMENT).map((column) => ({
      row: firstRow.add(row * FRAGMENT),
      column: firstColumn.add(column * FRAGMENT),
      sum: builder.bindFresh(`subgroup_matrix_result<f32,${FRAGMENT},${FRAGMENT}>()`, 'var'),
    })),
  )
  tiled.streamOperands(
    (row, step, vector) => stage(row.multiply(leftPitch).add(step), vector),
    (column, step, vector) => stage(step.multiply(rightPitch).add(column).add(rightStart), vector),
    () => {
      for (let step = 0; step < depth; step += FRAGMENT)
        for (const { row, column, sum } of fragments) {
          const left = loadFragment('left', row.multiply(leftPitch).add(step), leftPitch)
          const right = loadFragment('right', column.add(rightStart + step * rightPitch), rightPitch)
          builder.emit(`${sum}=subgroupMatrixMultiplyAccumulate(${left},${right},${sum});`)
        }
    },
  )

  // A fragment's layout among threads is opaque, so it reaches the fused formulas through workgroup memory.
  const start = subgroup.multiply(FRAGMENT * FRAGMENT)
  const lane = Index.createVariable('lane', SUBGROUP_SIZE)
  for (const { row, column, sum } of fragments)
    builder.emitBlock('', () => {
      builder.emit(
        `subgroupMatrixStore<row_major>(&results,${start},${sum},${FRAGMENT}u);workgroupBarrier();`,
      )
      for (const round of createSequence((FRAGMENT * FRAGMENT) / VECTOR / SUBGROUP_SIZE)) {
        const slot = lane.add(round * SUBGROUP_SIZE).multiply(VECTOR)
        const vector = builder.bindFresh(
          `vec4f(${createSequence(VECTOR).map((index) => `results[${start.add(slot).add(index)}]`)})`,
        )
        const [rowOffset, columnOffset] = unravelIndex(slot, [FRAGMENT, FRAGMENT])
        tiled.writeVector(row.add(rowOffset), column.add(columnOffset), vector)
      }
      builder.emit('workgroupBarrier();')
    })
  return builder.finish(`${tiled.label}, matrix units`, {
    directives:
      'enable f16;enable subgroups;enable chromium_experimental_subgroup_matrix;diagnostic(off,chromium.subgroup_matrix_uniformity);',
    parameters: ',@builtin(subgroup_id) subgroup:u32,@builtin(subgroup_invocation_id) lane:u32',
  })
}
