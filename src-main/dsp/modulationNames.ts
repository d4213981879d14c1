const ALIASES = new Map([
  ['2PSK', 'BPSK'],
  ['4PSK', 'QPSK'],
  ['4QAM', 'QPSK'],
  ['WFM', 'WBFM'],
  ['BFM', 'WBFM'],
  ['DSBAM', 'AMDSB'],
  ['SSBAM', 'AMSSB'],
  ['BFSK', '2FSK'],
  ['AWGN', 'NOISE'],
])

const KNOWN =
  /^(\d*(A|P|F|AP|GF|CPF|DP)SK|\d*(QAM|PAM)|(D|O|PI4D?)?[BQ]PSK|G?MSK|OOK|OFDM\d*|(WB|NB|N)?FM|PM|AM|(AM)?[DS]SB(SC|WC)?|[LU]SB|NOISE)$/

/** The same for every spelling of a modulation, such as QAM16, 16QAM and 16-qam. */
export function normaliseModulationName(name: string): string {
  const bare = name
    .normalize('NFKC')
    .toUpperCase()
    .replace(/[\s_./-]/g, '')
  const ordered = bare.replace(/^(QAM|PAM|A?PSK|[AF]SK)(\d+)$/, '$2$1')
  return ALIASES.get(ordered) ?? ordered
}

export const isModulationName = (name: string) => KNOWN.test(normaliseModulationName(name))

export const isAnalogue = (name: string) =>
  /^((WB|NB|N)?FM|PM|AM|(AM)?[DS]SB(SC|WC)?|[LU]SB)$/.test(normaliseModulationName(name))
