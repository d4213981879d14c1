const GRID = 1024

/**
 * Returns a point-in-polygon test for `outline`, by the even-odd rule. The polygon is rasterised once, so that
 * each of a million points costs one look-up.
 */
export function createLassoTest(outline: [x: number, y: number][]): (x: number, y: number) => boolean {
  const inside = new Uint8Array((GRID + 1) ** 2)
  for (let row = 0; row <= GRID; row++) {
    const y = row / GRID
    const crossings = outline
      .flatMap(([fromX, fromY], index) => {
        const [toX, toY] = outline[(index + 1) % outline.length]
        return fromY > y === toY > y ? [] : [fromX + ((y - fromY) * (toX - fromX)) / (toY - fromY)]
      })
      .sort((a, b) => a - b)
      .map((x) => row * (GRID + 1) + Math.min(Math.max(Math.ceil(x * GRID), 0), GRID + 1))
    for (let index = 0; index < crossings.length; index += 2)
      inside.fill(1, crossings[index], crossings[index + 1])
  }
  return (x, y) => inside[Math.round(y * GRID) * (GRID + 1) + Math.round(x * GRID)] === 1
}
