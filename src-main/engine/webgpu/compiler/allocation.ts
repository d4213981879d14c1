/** Gives items that are never live together the same addresses, first fit. `uses` lists each dispatch's items. */
export function allocateByLifetime<Item>(uses: Item[][], getSize: (item: Item) => number) {
  const lastUses = new Map(uses.flatMap((items, time) => items.map((item) => [item, time] as const)))
  const offsets = new Map<Item, number>()
  /** In order of address. */
  let live: { start: number; end: number; lastUse: number }[] = []
  let size = 0
  for (const [time, items] of uses.entries()) {
    live = live.filter(({ lastUse }) => lastUse >= time)
    for (const item of items) {
      if (offsets.has(item)) continue
      let [index, start] = [0, 0]
      while (index < live.length && live[index].start - start < getSize(item)) start = live[index++].end
      live.splice(index, 0, { start, end: start + getSize(item), lastUse: lastUses.get(item) as number })
      offsets.set(item, start)
      size = Math.max(size, start + getSize(item))
    }
  }
  return { offsets, size }
}
