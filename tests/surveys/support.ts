import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { generateExampleCaptures } from '../../src-main/dsp/simulation/protocols/exampleSurvey.ts'

/** Writes "day 1" with three types and "day 2" with a fourth as well. Returns the captures with their paths. */
export function writeExampleDays(directory: string, capturesPerDay = 3) {
  return generateExampleCaptures(capturesPerDay).map((capture) => {
    const dayDirectory = join(directory, `day ${capture.day}`)
    const path = join(dayDirectory, capture.fileName)
    mkdirSync(dayDirectory, { recursive: true })
    writeFileSync(path, capture.bytes)
    return { ...capture, path }
  })
}
