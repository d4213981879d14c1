export type ConstellationPoint = [number, number]

export const createPskPoints = (count: number, radius = 1, phaseOffset = 0.5): ConstellationPoint[] =>
  Array.from({ length: count }, (_, index) => {
    const angle = (2 * Math.PI * (index + phaseOffset)) / count
    return [radius * Math.cos(angle), radius * Math.sin(angle)]
  })
export const createPamLevels = (count: number) =>
  Array.from({ length: count }, (_, index) => 2 * index - count + 1)
export const createRealPoints = (values: number[]) => values.map((value): ConstellationPoint => [value, 0])
export const createQamPoints = (side: number) =>
  createPamLevels(side).flatMap((i) => createPamLevels(side).map((q): ConstellationPoint => [i, q]))
