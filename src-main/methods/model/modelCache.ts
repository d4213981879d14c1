import { Model } from './model.ts'
import { readModel } from './modelFile.ts'

/** Compare shows up to four runs at once. */
const MAX_CACHED_MODELS = 4
const loaded = new Map<string, Model>()

/** Model files never change under one path, so the most recently used stay loaded. */
export function getCachedModel(path: string): Model {
  const model = loaded.get(path) ?? new Model(readModel(path))
  loaded.delete(path)
  loaded.set(path, model)
  for (const [oldest, unused] of [...loaded].slice(0, -MAX_CACHED_MODELS)) {
    unused[Symbol.dispose]()
    loaded.delete(oldest)
  }
  return model
}
