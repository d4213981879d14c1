import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createRamp, getRejectionMessage, readDataset, readRecording, writeTestFiles } from './support.ts'
import { encodeSamples } from './writers.ts'

const values = [...createRamp(16)]

function writeRecords(descr: string, count: number, content: Buffer) {
  const header = `{'descr': ${descr}, 'fortran_order': False, 'shape': (${count},), }\n`
  const start = Buffer.from(`\x93NUMPY\x01\0${String.fromCharCode(header.length)}\0${header}`, 'latin1')
  return writeTestFiles({ 'a.npy': Buffer.concat([start, content]) })
}

test.each([
  ['re', 'im', false],
  ['f0', 'f1', false],
  ['I data', 'Q data', false],
  ['r', 'i', false],
  ['Q', 'I', true],
  ['imag', 'real', true],
  ['i', 'r', true],
])('the fields %s and %s are I and Q', async (first, second, isSwapped) => {
  const stored = values.map((_, index) => values[index ^ Number(isSwapped)])
  const path = writeRecords(`[('${first}', '<i2'), ('${second}', '<i2')]`, 8, encodeSamples(stored, 'i2'))
  expect((await readRecording(path)).head).toEqual(values)
})

test('I and Q are found among other fields and padding', async () => {
  const rows = Array.from({ length: 8 }, (_, index) => [
    Buffer.alloc(11, index),
    encodeSamples(values.slice(2 * index, 2 * index + 2), 'f4'),
  ])
  const path = writeRecords(
    "[('time', '<u8'), ('', '|V3'), ('i', '<f4'), ('q', '<f4')]",
    8,
    Buffer.concat(rows.flat()),
  )
  const { head, read } = await readRecording(path)
  expect([head, [...read(3, 1)]]).toEqual([values, values.slice(6, 8)])
})

test('records of a frame, a label and an SNR are a dataset', async () => {
  const rows = ['QPSK', 'OOK\0', 'QPSK'].map((label, index) => [
    encodeSamples(values, 'f4'),
    Buffer.from(label),
    Buffer.of(index),
  ])
  const path = writeRecords(
    "[('iq', '<f4', (2, 8)), ('label', '|S4'), ('snr', '|i1')]",
    3,
    Buffer.concat(rows.flat()),
  )
  expect(await readDataset(path)).toMatchObject({
    values: [...values, ...values, ...values],
    labels: ['QPSK', 'OOK', 'QPSK'],
    snrs: [0, 1, 2],
  })
})

test('object fields are refused by name', async () => {
  expect(await getRejectionMessage(writeRecords("[('iq', '|O')]", 1, Buffer.alloc(8)))).toMatch(
    /nested or object fields/,
  )
})

test('an HDF5 enumeration gives the names of the classes', async () => {
  const { labels, snrs } = await readDataset(join(import.meta.dirname, 'fixtures/enum-labels.h5'))
  expect([labels, snrs]).toEqual([
    ['QPSK', 'ÄM-DSB', 'QPSK'],
    [18, -8, 0],
  ])
})
