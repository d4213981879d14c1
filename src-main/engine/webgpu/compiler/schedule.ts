import type { Kernel } from './fusion.ts'

/**
 * Orders kernels into dispatches, critical path first. A dispatch takes every ready kernel that has the same key,
 * so batch shards run together, and so do the filter gradients of equal layers, which nothing waits for.
 * Each of `kernels` must come after its dependencies.
 */
export function scheduleDispatches(kernels: Kernel[], getKey: (kernel: Kernel) => string): Kernel[][] {
  const entries = new Map(
    kernels.map((kernel) => [
      kernel,
      {
        kernel,
        key: getKey(kernel),
        height: 0,
        waiting: kernel.dependencies.size,
        dependants: [] as Kernel[],
      },
    ]),
  )
  const getEntry = (kernel: Kernel) => entries.get(kernel) as NonNullable<ReturnType<typeof entries.get>>
  for (const kernel of kernels.toReversed())
    for (const dependency of kernel.dependencies.values().map(getEntry)) {
      dependency.height = Math.max(dependency.height, getEntry(kernel).height + 1)
      dependency.dependants.push(kernel)
    }

  const ready = new Set(entries.values().filter(({ waiting }) => waiting === 0))
  const dispatches: Kernel[][] = []
  while (ready.size > 0) {
    const urgent = ready.values().reduce((best, entry) => (entry.height > best.height ? entry : best))
    const batch = [...ready].filter(({ key }) => key === urgent.key)
    for (const entry of batch) {
      ready.delete(entry)
      for (const dependant of entry.dependants.map(getEntry))
        if (--dependant.waiting === 0) ready.add(dependant)
    }
    dispatches.push(batch.map(({ kernel }) => kernel))
  }
  return dispatches
}
