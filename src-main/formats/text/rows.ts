import { parse } from 'csv-parse'
import { pipeline } from 'node:stream'
import type { FileBytes } from '../io/bytes.ts'
import { toCorruptionError } from '../io/decompress.ts'
import { LIMITS } from '../limits.ts'

export interface Row {
  /** Trimmed, without empty ones at the end. */
  cells: string[]
  line: number
  bytesRead: number
}

/** The rows that are not empty. With a space as the delimiter, a run of spaces counts as one. */
export async function* readDelimitedRows(file: FileBytes, delimiter: string): AsyncGenerator<Row> {
  const parser = parse({
    bom: true,
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    ltrim: delimiter === ',' || delimiter === ';',
    max_record_size: LIMITS.lineBytes,
  })
  const source = file.stream()
  let bytesRead = 0
  let line = 0
  pipeline(source, parser, () => undefined)
  source.on('data', (chunk) => (bytesRead += chunk.length))
  try {
    for await (const record of parser as AsyncIterable<string[]>) {
      line++
      const trimmed = record.map((cell) => cell.trim())
      const cells = delimiter === ' ' ? trimmed.filter(Boolean) : trimmed
      while (cells.at(-1) === '') cells.pop()
      if (cells.length) yield { cells, line, bytesRead }
    }
  } catch (error) {
    throw toCorruptionError(error, 'Its text')
  }
}
