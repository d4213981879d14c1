import { join } from 'node:path'
import { beforeAll, describe, expect, it } from 'vitest'
import { mean } from '../../src-main/common/statistics.ts'
import { startBackend } from '../../src-main/engine/backend.ts'
import { computeThresholds, computeVerdicts } from '../../src-main/evaluation/calibration.ts'
import { classifyFrames } from '../../src-main/methods/inference/classify.ts'
import { explainFrame } from '../../src-main/methods/inference/explain.ts'
import { learnClasses } from '../../src-main/methods/learning/learnClasses.ts'
import { readModelInfo } from '../../src-main/methods/model/modelFile.ts'
import { trainRun } from '../../src-main/methods/training/trainRun.ts'
import { createScratchDirectory } from '../support/examples.ts'
import { writeFrameFile, generateTestDataset, ignoreProgress, createTrainRequest } from './requests.ts'

const directory = createScratchDirectory()
const generateFrames = (name: string, frames: number, seed: number) =>
  generateTestDataset({ classes: [name], frames, seed }).values

function measureRecall(modelPath: string, name: string) {
  const { calibration, classes } = readModelInfo(modelPath)
  const scored = classifyFrames(
    { modelPath, frames: writeFrameFile(directory, generateFrames(name, 300, 9)) },
    ignoreProgress,
  )
  const verdicts = computeVerdicts(scored, computeThresholds(calibration, 0.95))
  return mean(verdicts.map((verdict, row) => +(verdict === 0 && classes[scored.predicted[row]] === name)))
}

function teachClass(modelPath: string, mode: 'instant' | 'replay', name: string, count = 200) {
  const childPath = `${modelPath}-${mode}`
  const examples = { frames: generateFrames(name, count, 5), labels: new Array(count).fill(name) }
  return { childPath, ...learnClasses({ modelPath, childPath, mode, examples, seed: 1 }, ignoreProgress) }
}

beforeAll(startBackend)

describe.each([
  ['sift', {}],
  ['cpl', { backbone: { id: 'sigres10', settings: {} } }],
])('a %s model', (method, overrides) => {
  const request = createTrainRequest(
    directory,
    generateTestDataset({ classes: ['QPSK', 'GFSK'], frames: 2000 }),
    method,
    {},
    overrides,
  )
  beforeAll(() => trainRun(request, ignoreProgress))

  it.each(['instant', 'replay'] as const)('learns a class by %s and keeps the old ones', (mode) => {
    const { childPath, model, heldOutRecall } = teachClass(request.modelPath, mode, 'OOK')
    expect(model.classes).toEqual(['QPSK', 'GFSK', 'OOK'])
    const minRecall = method === 'sift' ? 0.85 : 0.6
    expect(Math.min(heldOutRecall.OOK, measureRecall(childPath, 'OOK'))).toBeGreaterThan(minRecall)
    for (const name of ['QPSK', 'GFSK']) expect(measureRecall(childPath, name)).toBeGreaterThan(minRecall)
  })

  if (method === 'sift')
    it('learns again from a child, in either order of modes', () => {
      for (const [first, second] of [
        ['instant', 'replay'],
        ['replay', 'instant'],
        ['instant', 'instant'],
      ] as const) {
        const { childPath } = teachClass(`${request.modelPath}-${first}`, second, 'AM-DSB')
        for (const name of ['OOK', 'AM-DSB']) expect(measureRecall(childPath, name)).toBeGreaterThan(0.8)
        const { label, evidence } = explainFrame({
          modelPath: childPath,
          frame: generateFrames('OOK', 1, 3),
          acceptance: 0.95,
        })
        expect([label, evidence.length > 0]).toEqual(['OOK', true])
      }
    })

  it('requires enough frames to set a threshold', () => {
    expect(() => teachClass(request.modelPath, 'instant', 'OOK', 19)).toThrow(
      '"OOK" has 19 labelled frame(s)',
    )
  })
})

it('reports a missing model file', () => {
  expect(() => readModelInfo(join(directory, 'nothing'))).toThrow(/is missing/)
})
