import type { SampleFormat } from './storedSamples.ts'

const KINDS = { f: 'float', i: 'signed', u: 'unsigned' } as const

/** SigMF's 28. */
export const DATATYPES = ['c', 'r'].flatMap((domain) => [
  ...['u8', 'i8'].map((type) => domain + type),
  ...['i16', 'u16', 'i32', 'u32', 'f32', 'f64'].flatMap((type) => [
    `${domain}${type}_le`,
    `${domain}${type}_be`,
  ]),
])

/** Extensions and short names of GNU Radio, UHD, inspectrum, rtl_433 and URH, which counts the bits of I and Q together. */
const SHORT_NAMES = new Map(
  Object.entries({
    cu8: 'complex16u',
    ci8: 'cs8 sc8 c8 complex16s',
    ci16_le: 'cs16 sc16 ci16 c16 16sc complex32s',
    cu16_le: 'cu16 complex32u',
    ci32_le: 'cs32 sc32 ci32',
    cu32_le: 'cu32',
    cf32_le: 'cf32 fc32 32fc cfile complex complex64',
    cf64_le: 'cf64 fc64 complex128',
    rf32_le: 'rf32 f32',
    ri16_le: 'ri16 s16',
    ri8: 's8',
    ru8: 'u8',
  }).flatMap(([datatype, names]) => names.split(' ').map((name) => [name, datatype])),
)

/** SigMF's grammar gives single bytes no byte order, but its schema allows one, and some writers add it. */
export const stripByteOrderOfBytes = (datatype: string) => datatype.replace(/(?<=^[cr][iu]8)_[lb]e$/, '')

export function resolveDatatype(name: string): string | undefined {
  const lower = stripByteOrderOfBytes(name.toLowerCase())
  return DATATYPES.includes(lower) ? lower : SHORT_NAMES.get(lower)
}

/** `datatype` is one of DATATYPES. */
export function parseSampleFormat(datatype: string, channels = 1): SampleFormat {
  const kind = KINDS[datatype[1] as keyof typeof KINDS]
  const type = { kind, bytes: parseInt(datatype.slice(2)) / 8, bigEndian: datatype.endsWith('_be') }
  return { type, complex: datatype[0] === 'c', channels }
}
