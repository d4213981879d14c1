// The suite on real captures. It prints its figures, and writes a contact sheet of the misses.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { ReadOptions } from '../../../src-preload/contract/types/formats.ts'
import { detectBursts } from '../../../src-main/dsp/detection/detect.ts'
import type { SampleSource } from '../../../src-main/dsp/types.ts'
import { openFiles } from '../../../src-main/formats/open.ts'
import { getStarterModelPath } from '../../../src-main/methods/bursts/starterModel.ts'
import { drawCapture } from './contactSheet.ts'
import {
  evaluateCapture,
  formatIsmRow,
  getVerdictName,
  ISM_HEADER,
  readIsmManifest,
  type CaptureResult,
  type ClassifiedBox,
} from './ism.ts'
import { OFF_AIR_CAPTURES } from './offAir.ts'
import { classifyBoxes } from './scenes.ts'

export function scanWithStarter(source: SampleSource): ClassifiedBox[] {
  const boxes = detectBursts(source)
  return classifyBoxes(getStarterModelPath(), source, boxes).map(
    ({ verdict, label, measurements }, index) => ({
      ...boxes[index],
      verdict,
      label,
      measurements,
    }),
  )
}

export async function openCapture(path: string, scratch: string, options: ReadOptions = {}) {
  const source = await openFiles([path], { options, scratch, questions: [], report() {} })
  if (source.kind !== 'recording') throw new Error(`${path} is not a recording.`)
  return source
}

export async function printRealCaptures(dataDirectory: string, workDirectory: string): Promise<void> {
  const [results, figures]: [CaptureResult[], string[]] = [[], []]
  for (const capture of readIsmManifest(join(dataDirectory, 'ism')).filter((row) => row.isFirstOfType)) {
    const source = await openCapture(join(dataDirectory, 'ism', capture.path), workDirectory)
    const result = evaluateCapture(capture, source, scanWithStarter)
    results.push(result)
    const faults = Object.entries({
      [`${result.name} for ${capture.modulation}`]: !result.isRight,
      'symbol rate': capture.symbolRateHz && !result.hasRightRate,
      'absent class': result.hasAbsentClass,
      unstable: !result.hasStablePacket || !result.hasStableClasses,
    }).flatMap(([fault, applies]) => (applies ? fault : []))
    if (faults.length > 0)
      figures.push(drawCapture(`${capture.path}: ${faults.join(', ')}`, source, result.bursts))
  }
  console.log(`\nOne ISM capture of each device type\n\n${ISM_HEADER}`)
  console.log(
    formatIsmRow(
      'Development',
      results.filter(({ capture }) => !capture.isHeldOut),
    ),
  )
  console.log(
    formatIsmRow(
      'Held out',
      results.filter(({ capture }) => capture.isHeldOut),
    ),
  )
  console.log(formatIsmRow('All', results))

  console.log('\nOther captures\n\n| File | Expected | Verdicts |')
  for (const { path, expected, burstCount, options } of OFF_AIR_CAPTURES) {
    const source = await openCapture(join(dataDirectory, path), workDirectory, options)
    const bursts = scanWithStarter(source)
    const counts = [...Map.groupBy(bursts, getVerdictName)].map(([name, { length }]) => `${length} ${name}`)
    console.log(`| ${path} | ${burstCount ?? ''} ${expected} | ${counts.join(', ')} |`)
    if (
      counts.length !== 1 ||
      bursts.length !== (burstCount ?? bursts.length) ||
      !counts[0].endsWith(expected)
    )
      figures.push(drawCapture(`${path}: ${expected} expected`, source, bursts))
  }
  const sheetPath = join(workDirectory, 'misses.html')
  mkdirSync(workDirectory, { recursive: true })
  writeFileSync(sheetPath, `<!doctype html><title>Misses</title>${figures.join('\n')}`)
  console.log(`\nThe contact sheet is ${sheetPath}.`)
}
