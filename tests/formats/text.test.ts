import { describe, expect, test } from 'vitest'
import { readDataset, readRecording, getRejectionMessage, writeTestFiles } from './support.ts'

const writeCsv = (text: string | Buffer) => writeTestFiles({ 'a.csv': text })

describe('a sample in each row', () => {
  test.each([
    ['plain', '0.5,-1.25\n2,0.125\n-3,4\n'],
    ['a header, CRLF and a byte order mark', '\ufeffI,Q\r\n0.5,-1.25\r\n2,0.125\r\n-3,4'],
    ['semicolons and decimal commas', 'I;Q\n0,5;-1,25\n2;0,125\n-3;4\n'],
    ['quoted decimal commas', '"0,5","-1,25"\n"2","0,125"\n"-3","4"\n'],
    [
      'a title, empty rows and empty columns',
      'Bench 3, 2024,,\n,,\nI,Q,\n0.5,-1.25,\n\n2,0.125,\n-3,4,\n,,\n',
    ],
    ['tabs in UTF-16', Buffer.from('\ufeffI\tQ\r\n0.5\t-1.25\r\n2\t0.125\r\n-3\t4\r\n', 'utf16le')],
    ['aligned columns under a comment', '# re im\n  5.0E-01   -1.25\n  2   .125\n  −3   +4\n'],
    ['Q before I, with a row number', 'n,Imag,Real\n0,-1.25,0.5\n1,0.125,2\n2,4,-3\n'],
    ['complex numbers', '(0.5-1.25j)\n2 + 0.125i\n-3e0+4e+0j\n'],
    ['a second row of units, and a footer', 'I,Q\nV,V\n0.5,-1.25\n2,0.125\n-3,4\nEnd of data\n'],
  ])('%s', async (_, text) => {
    expect((await readRecording(writeCsv(text))).head).toEqual([0.5, -1.25, 2, 0.125, -3, 4])
  })

  test.each([
    ['Sample rate: 2.5 MHz\nCenter frequency (kHz),433920\nI,Q\n1,2\n3,4\n', 2.5e6, 433.92e6],
    ['XDelta;2,5e-06\nInputCenter;1e9\n1,5;2\n3;4\n', 4e5, 1e9],
    ['Time (ms),I,Q\n0,1,2\n0.1,3,4\n0.2,3,1\n', 1e4, null],
  ])('the rate and centre in %j', async (text, sampleRate, center) => {
    expect(await readRecording(writeCsv(text))).toMatchObject({ sampleRate, center })
  })

  test('a mark that could set off thousands is asked about', async () => {
    const path = writeCsv('1,250;2\n3;4,500\n')
    expect(await getRejectionMessage(path)).toMatch(/Line 1 has 1,250.*--decimal/)
    expect((await readRecording(path, { decimal: 'comma' })).head).toEqual([1.25, 2, 3, 4.5])
    expect((await readRecording(path, { decimal: 'point' })).head).toEqual([1250, 2, 3, 4500])
  })

  test('a time column that gives no rate is named', async () => {
    const { sampleRate, warnings } = await readRecording(
      writeCsv('time,I,Q\n0.1,1,2\n0.2,3,5\n0.9,5,6\n1.0,2,1\n'),
    )
    expect([sampleRate, warnings[0]]).toEqual([
      null,
      expect.stringMatching(/"time" does not hold evenly spaced/),
    ])
  })

  test('of more columns, I and Q are asked for', async () => {
    const path = writeCsv('a,b,c\n5,2,3\n1,5,6\n7,8,9\n')
    expect(await getRejectionMessage(path)).toMatch(/--samples: a,b/)
    expect((await readRecording(path, { samples: 'c,a' })).head).toEqual([3, 5, 6, 1, 9, 7])
  })

  test.each([
    ['1,2\n3,4\n5,x\n7,8\n', /Line 3 has "x" in column 2/],
    ['1,x\n3,4\n5,6\n7,8\n', /Line 1 has "x" in column 2/],
    ['I,Q\nn/a,2\n3,4\n5,6\n', /Line 2 has "n\/a"/],
    ['I,Q\n#DIV/0!,2\n3,4\n5,6\n', /Line 2 has "#DIV/],
    ['I,Q\n,2\n3,4\n5,6\n', /Line 2 has ""/],
    ['1,2\n\n3,4\n5', /Line 4 is cut short/],
    ['1,2\n3,4\n,5\n7,8\n', /Line 3 has "" in column 1/],
    ['1,2\n3,4\nlost\n7,8\n', /Line 3 has "lost"/],
    ['1,2\n3,4\n5,6,7\n8,9\n', /Line 3 has 3 values/],
    ['1\n2\n3\n', /no rows of I\/Q/],
  ])('%j is refused', async (text, message) => {
    expect(await getRejectionMessage(writeCsv(text))).toMatch(message)
  })
})

describe('a frame in each row', () => {
  const rows = ['0.5,1,2.5,3,4,5,6,7.5', '1.5,2,3,4,5,6,7,8.5', '2.5,1,1,1,1,1,1,0.5']
  const planar = [0.5, 2.5, 4, 6, 1, 3, 5, 7.5]
  const writeTable = (header: string, before: string[], after: string[] = []) =>
    writeCsv(
      [
        header,
        ...rows.map((row, index) =>
          [before[index], row, after[index]].filter((cell) => cell !== undefined).join(),
        ),
      ].join('\n'),
    )

  test('the header tells the layout and the roles', async () => {
    const path = writeTable(
      'id,Modulation,I0,Q0,I1,Q1,I2,Q2,I3,Q3,SNR (dB)',
      ['1,"a, b"', '2,=1+1', '3,'],
      ['-4', '0', '4'],
    )
    const { values, labels, snrs, warnings } = await readDataset(path)
    expect([values.slice(0, 8), labels, snrs, warnings]).toEqual([
      planar,
      ['a, b', '=1+1', undefined],
      [-4, 0, 4],
      [],
    ])
  })

  test('columns are ordered by their names, and a row of totals is no frame', async () => {
    const { values, warnings } = await readDataset(
      writeCsv('label,Q1,I10,I1,I2,I3,Q10,Q2,Q3\na,5,4,1,2,3,8,6,7\nTotal,5,4,1,2,3,8,6,7\n'),
    )
    expect([values, warnings]).toEqual([[1, 2, 3, 4, 5, 6, 7, 8], [expect.stringMatching(/line 3/)]])
  })

  test('without one, the layout is asked for, and so is a column of whole numbers', async () => {
    const path = writeTable('', [], ['2', '0', '2'])
    expect(await getRejectionMessage(path)).toMatch(/--layout/)
    expect(await getRejectionMessage(path, { layout: 'NxIQIQ' })).toMatch(/--labels: column 9/)
    expect((await readDataset(path, { layout: 'NxIQIQ', labels: 'column 9' })).labels).toEqual([
      '2',
      '0',
      '2',
    ])
  })

  test("pandas' numbered header and index are neither a frame nor samples", async () => {
    const { values, labels } = await readDataset(
      writeTable(',0,1,2,3,4,5,6,7,label', ['0', '1', '2'], [...'aba']),
      {
        layout: 'NxIQIQ',
      },
    )
    expect([values.slice(0, 8), labels]).toEqual([planar, [...'aba']])
  })

  test('complex numbers need no layout, and the name of the file gives the class', async () => {
    const path = writeTestFiles({ 'QPSK -8.txt': ' (0.5+1j)  (2.5+3j)  (4+5j)  (6+7.5j)\n' })
    expect(await readDataset(path)).toMatchObject({ values: planar, labels: ['QPSK'], snrs: [-8] })
  })

  test('labels in another encoding are not garbled', async () => {
    expect(await getRejectionMessage(writeCsv(Buffer.from('Ä,1j,2j,3j,4j\n', 'latin1')))).toMatch(
      /Line 1.*not UTF-8/,
    )
  })
})

test('negatives in brackets get a message that names the cell', async () => {
  const rows = ['0.5', '(0.5)', '(0.25)'].map((cell) => `BPSK,0.1,${cell},0.3,0.4,0.5,0.6,0.7,0.8`)
  const message = await getRejectionMessage(
    writeTestFiles({ 'a.csv': ['label,I0,Q0,I1,Q1,I2,Q2,I3,Q3', ...rows].join('\n') }),
  )
  expect(message).toContain('Line 3 has "(0.5)" in column 3')
})
