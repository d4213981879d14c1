/** Binary search: the last index in `ascending` whose value is at most `value`; 0 if there is none. */
export function findFloorIndex(ascending: ArrayLike<number>, value: number): number {
  let low = 0
  let high = ascending.length
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2)
    if (ascending[middle] <= value) low = middle
    else high = middle
  }
  return low
}
