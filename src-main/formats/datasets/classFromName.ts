import { isModulationName } from '../../dsp/modulationNames.ts'

export interface NamedClass {
  label: string
  snr: number
  /** The label is the name of a modulation, not merely what was left of the path. */
  certain: boolean
}

const NUMBER = String.raw`[-+−]?\d+(?:\.\d+)?`
/** A hyphen is a minus only where it cannot be a separator: `QPSK_-8dB`, but not `QPSK-8dB`. */
const SNR_IN_DB = new RegExp(String.raw`(?:^|[\s_/=-]|snr)(${NUMBER})[\s_]?db(?:[\s_-]?snr)?`, 'i')
const SNR_NAMED = new RegExp(String.raw`snr[\s_=]?(${NUMBER})`, 'i')
/** As RadioML's keys are written out: `QAM64 18`. After an underscore a number is as often a count. */
const SNR_BARE = new RegExp(String.raw`\S (${NUMBER})$`)

/** The class and SNR in a relative path without its extension, such as `QAM64 18` or `QPSK/20dB-SNR`. */
export function parseClassFromName(path: string): NamedClass {
  const stated = SNR_IN_DB.exec(path) ?? SNR_NAMED.exec(path)
  const rest = stated ? path.replace(stated[0], stated[0].startsWith('/') ? '/' : '_') : path
  const parts = rest.split('/').map((part) => part.replace(/^[\s_-]+|[\s_-]+$/g, ''))
  const modulation = parts.map(findModulationName).find((name) => name !== undefined)
  const bare = modulation && path.includes(`${modulation} `) ? SNR_BARE.exec(path) : null
  return {
    label: modulation ?? parts.find(Boolean) ?? '',
    snr: Number((stated ?? bare)?.[1].replace('−', '-')),
    certain: modulation !== undefined,
  }
}

/** The longest run of words that names a modulation, so that AM-DSB-SC is not cut to AM. */
function findModulationName(name: string): string | undefined {
  const tokens = name.split(/([\s_-]+)/)
  for (let words = 3; words >= 1; words--) {
    for (let index = 0; index + 2 * words - 1 <= tokens.length; index += 2) {
      const run = tokens.slice(index, index + 2 * words - 1).join('')
      // In `PSK_12` the number may be a count, so only a hyphen binds a number to a word.
      if (isModulationName(run) && !/[\s_]-?\d|\d[\s_]/.test(run)) return run
    }
  }
  return undefined
}
