import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { editBursts } from '../../src-main/services/bursts/edits.ts'
import { labelBursts } from '../../src-main/services/labels/actions.ts'
import { addRecording, setRecordingOptions } from '../../src-main/services/library/recordings.ts'
import { listBursts } from '../../src-main/store/bursts/bursts.ts'
import { createTemporaryContext } from '../support/context.ts'

const context = createTemporaryContext()
afterAll(context.close)

test('stated values keep their hertz when the rate or the centre changes, and a class cannot take a reserved name', async () => {
  const path = join(context.directory, 'a_100M_1000k.cu8')
  writeFileSync(path, Buffer.alloc(4000))
  const { id } = await addRecording(context, { name: 'a', paths: [path] })
  const box = { sampleStart: 0, sampleCount: 1000, lower: 0.05, upper: 0.25 }
  editBursts(context, id, [
    { box, overrides: { centre: 0.2, bandwidth: 0.125, symbolRate: 0.0048, snrDb: 9 }, deleted: false },
  ])
  const retune = async (rate: number, center: number) => {
    await setRecordingOptions(context, id, { rate, center })
    const [{ overrides }] = listBursts(context.workspace, id)
    const { centre, bandwidth, symbolRate, snrDb } = overrides
    return [center + centre * rate, bandwidth * rate, symbolRate * rate, snrDb].map(Math.round)
  }
  expect(await retune(2e6, 100e6)).toEqual([100.2e6, 125e3, 4800, 9])
  expect(await retune(2e6, 99.9e6)).toEqual([100.2e6, 125e3, 4800, 9])
  // The stated centre would now lie far outside its burst, and then the bandwidth would exceed the rate.
  expect(await retune(2e6, 433e6)).toEqual([433.3e6, 125e3, 4800, 9])
  expect(await retune(1e5, 433e6)).toEqual([433.015e6, NaN, 4800, 9])

  for (const name of ['Noise', 'unsure'])
    expect(() =>
      labelBursts(context, { recordingId: id, numbers: [1], label: { kind: 'class', name } }),
    ).toThrow(/cannot be named/)
})
