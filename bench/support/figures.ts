export type Figures = Record<string, number>
/** Groups by name. Each runs in a process of its own. */
export type Benchmarks = Record<string, () => Promise<Figures>>

/** Below 1 it shrinks the large inputs, to try the benchmarks out. */
export const SCALE = Number(process.env.WAVESIFT_BENCH_SCALE ?? 1)

export const scaleCount = (count: number, minCount = 1) => Math.max(minCount, Math.ceil(count * SCALE))

/** `{a: {b: 1}}` becomes `{'a.b': 1}`. */
export function flattenFigures(parts: Record<string, Figures>): Figures {
  return Object.fromEntries(
    Object.entries(parts).flatMap(([part, figures]) =>
      Object.entries(figures).map(([key, value]) => [`${part}.${key}`, value]),
    ),
  )
}
