import type { ArrayFile, StoredArray } from '../arrays/types.ts'
import type { FileBytes } from '../io/bytes.ts'
import { checkLimit, LIMITS } from '../limits.ts'
import type { ReadContext } from '../types.ts'
import { convertListToArray, convertPyArray } from './globals.ts'
import { parsePickle } from './parse.ts'
import { PyArray, PyDict, PyString, type PyValue } from './values.ts'

const MAX_DEPTH = 4

/** Every array in a pickle, named by the keys that lead to it. Keys such as RadioML's ('QPSK', 18) label it. */
export function readPickle(file: FileBytes, context: ReadContext): ArrayFile {
  const arrays: StoredArray[] = []
  const keyed: NonNullable<ArrayFile['keyed']> = new Map()
  const seen = new Set<PyValue>()
  const visit = (value: PyValue, path: string[], key: PyValue) => {
    const name = path.join('/') || 'X'
    if (value instanceof PyArray) {
      const array = convertPyArray(name, value)
      checkLimit(arrays.push(array), LIMITS.archiveMembers, 'arrays')
      const parts = Array.isArray(key) && key.length === 2 ? key : []
      const label = parts.find((part) => part instanceof PyString)
      const snr = parts.find((part) => typeof part === 'number')
      if (label && snr !== undefined) keyed.set(array, { label: label.text, snr })
    }
    // A pickle can hold one container many times, or within itself.
    if (seen.has(value) || path.length >= MAX_DEPTH) return
    if (value instanceof PyDict) {
      seen.add(value)
      for (const [inner, item] of value.entries) visit(item, [...path, formatKey(inner)], inner)
    } else if (Array.isArray(value) && value.length) {
      seen.add(value)
      const column = convertListToArray(name, value)
      if (column) arrays.push(column)
      else value.forEach((item, index) => visit(item, [...path, String(index)], null))
    }
  }
  visit(
    parsePickle(file, (fraction) => context.report('Reading the pickle', fraction)),
    [],
    null,
  )
  return { format: keyed.size ? 'RadioML pickle' : 'Pickle', arrays, framesComeFirst: true, keyed }
}

function formatKey(key: PyValue): string {
  const parts = Array.isArray(key) ? key.slice(0, MAX_DEPTH) : [key]
  return parts
    .map((part) => (part instanceof PyString ? part.text : typeof part === 'number' ? part : '?'))
    .join(' ')
}
