// A model file holds each example of a signal type as an array of its bytes, keyed "<example index>/<type name>".
import type { SignalType } from '../../../src-preload/contract/types/signalTypes.ts'
import { createHostVector } from '../../engine/tf.ts'
import { readModel, writeModel } from '../model/modelFile.ts'
import { parseSignature } from './signature.ts'

/** Empty for a model that knows modulations only. */
export function readSignalTypes(modelPath: string): SignalType[] {
  const entries = Object.entries(readModel(modelPath).signalTypes)
  return [...Map.groupBy(entries, ([key]) => key.slice(key.indexOf('/') + 1))].map(([name, own]) => ({
    name,
    examples: own.map(([, { values }]) => parseSignature(Uint8Array.from(values))),
  }))
}

/** Copies a model, with `types` in place of its signal types. */
export function copyModelWithSignalTypes(path: string, toPath: string, types: SignalType[]): void {
  const entries = types.flatMap(({ name, examples }) =>
    examples.map((example, index) => [`${index}/${name}`, createHostVector(example)] as const),
  )
  writeModel(toPath, { ...readModel(path), signalTypes: Object.fromEntries(entries) })
}
