import { readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { writeAnnotations } from '../../src-main/formats/export/annotations.ts'
import { assertReplaceable } from '../../src-main/formats/export/outputPath.ts'
import { writeSnippets } from '../../src-main/formats/export/snippets.ts'
import { openDataset } from '../../src-main/formats/open.ts'
import { writeExport } from '../../src-main/queries/documents/write.ts'
import { readRecording, writeTestFiles } from './support.ts'

const SAMPLES = Uint8Array.from({ length: 4000 }, (_, index) => index % 251)
const notes = [
  { box: { sampleStart: 0, sampleCount: 10, lower: 0, upper: 0.1 }, label: 'A', details: { burst: 1 } },
]

test.each([true, false])(
  'annotations replace no other recording of the same size (withSamples %s)',
  async (withSamples) => {
    const metadata = JSON.stringify({ global: { 'core:datatype': 'cu8' }, captures: [], annotations: [] })
    const source = writeTestFiles({
      'a.cu8': SAMPLES,
      'b.cu8': SAMPLES.toReversed(),
      'mine.sigmf-meta': metadata,
      'mine.sigmf-data': SAMPLES.toReversed(),
      'orphan.sigmf-data': SAMPLES.toReversed(),
    })
    const getPath = (name: string) => join(dirname(source), name)
    const exportTo = async (name: string, from = source) =>
      writeAnnotations({
        recording: await readRecording(from),
        notes,
        withSamples,
        path: getPath(`${name}.sigmf-meta`),
      })

    await exportTo('of-b', getPath('b.cu8'))
    for (const name of ['mine', 'orphan', 'of-b'])
      await expect(exportTo(name)).rejects.toThrow('never overwritten')
    expect(readFileSync(getPath('mine.sigmf-meta'), 'utf8')).toBe(metadata)
    expect(new Uint8Array(readFileSync(getPath('mine.sigmf-data')))).toEqual(SAMPLES.toReversed())

    const firstExport = await exportTo('of-a')
    expect(await exportTo('of-a')).toEqual(firstExport)
  },
)

test('a table, model or backup replaces an earlier export, and no recording', async () => {
  const recordings = {
    'capture.cu8': SAMPLES,
    'capture.npz': SAMPLES,
    'capture.csv': 'Sample rate: 2 MHz\nI,Q\n0.5,-1e-3\n-0.25,1\n0,0\n',
    'complex.csv': Buffer.from('\ufeff(1-2j)\r\n(0+1j)\r\n', 'utf16le'),
    'capture.sigmf-meta': '{}',
  }
  const exports = {
    'table.csv': 'burst,verdict\n1,known\n2,noise\n',
    'report.html': '<p>',
    model: 'WAVESIFT...',
  }
  const directory = dirname(writeTestFiles({ ...recordings, ...exports }))
  for (const name of Object.keys(recordings))
    await expect(writeExport(join(directory, name), 'new'), name).rejects.toThrow('never overwritten')
  writeFileSync(join(directory, 'empty'), '')
  for (const name of [...Object.keys(exports), 'empty', 'absent'])
    expect(() => assertReplaceable(join(directory, name)), name).not.toThrow()
})

test("a snippet's name gives its class only if a person labelled it", async () => {
  const source = writeTestFiles({ 'a.cu8': SAMPLES })
  const directory = join(dirname(source), 'snippets')
  const box = { sampleStart: 0, sampleCount: 1024, lower: -0.1, upper: 0.1 }
  const snippets = [
    { box, label: 'QPSK', details: { verdict: 'known', nearest_class: 'QPSK' } },
    { box, label: 'BPSK', details: { labelled_by: 'analyst' } },
  ]
  await writeSnippets({
    recording: await readRecording(source),
    notes: snippets as any,
    directory,
    stem: 'a',
    channelised: false,
  })
  const context = {
    options: { frameLength: 512 },
    scratch: directory,
    questions: [],
    report: () => undefined,
  }
  const { index } = await openDataset([directory], context)
  expect([index.classes, [...index.label]]).toEqual([['BPSK'], [-1, -1, 0, 0]])
})
