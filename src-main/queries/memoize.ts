import { LRUCache } from 'lru-cache'
import type { Workspace } from '../store/types.ts'

/**
 * Memoizes `load` per workspace, keeping the `maxEntries` most recently used ids. Only for values that are immutable
 * under their id; ids are never reused.
 */
export function memoizeById<Value extends object>(
  maxEntries: number,
  load: (workspace: Workspace, id: number) => Value,
) {
  const caches = new WeakMap<Workspace, LRUCache<number, Value>>()
  return (workspace: Workspace, id: number): Value => {
    const cache =
      caches.get(workspace) ??
      new LRUCache<number, Value>({
        // Unlike `max`, `maxSize` preallocates nothing, so `maxEntries` may be Infinity.
        maxSize: Math.min(maxEntries, Number.MAX_SAFE_INTEGER),
        sizeCalculation: () => 1,
        memoMethod: (key) => load(workspace, key),
      })
    caches.set(workspace, cache)
    return cache.memo(id)
  }
}
