/** The order of the one-hot columns in RadioML 2018.01A. Its file names no classes. */
const TRUE_ORDER = (
  'OOK 4ASK 8ASK BPSK QPSK 8PSK 16PSK 32PSK 16APSK 32APSK 64APSK 128APSK 16QAM 32QAM 64QAM 128QAM 256QAM ' +
  'AM-SSB-WC AM-SSB-SC AM-DSB-WC AM-DSB-SC FM GMSK OQPSK'
).split(' ')

/** The order in the `classes.txt` that comes with it, which is wrong. */
const SHIPPED_ORDER =
  '32PSK 16APSK 32QAM FM GMSK 32APSK OQPSK 8ASK BPSK 8PSK AM-SSB-SC 4ASK 16PSK 64APSK 128QAM 128APSK ' +
  'AM-DSB-SC AM-SSB-WC 64QAM QPSK 256QAM AM-DSB-WC OOK 16QAM'

interface Shapes {
  samples: number[]
  labels: number[]
  names: string[]
}

const matchesRadioMlShapes = ({ samples, labels, names }: Shapes) =>
  names.join() === 'X,Y,Z' && samples.slice(1).join() === '1024,2' && labels[1] === TRUE_ORDER.length

/** The right class names where the file or its list of names is RadioML 2018's, else `names` as they are. */
export function correctRadioMlClassNames(names: string[] | undefined, shapes: Shapes, warnings: string[]) {
  if (names ? names.join(' ') !== SHIPPED_ORDER : !matchesRadioMlShapes(shapes)) return names
  warnings.push(
    'This is laid out as RadioML 2018.01A, whose classes.txt (32PSK, 16APSK, …) is in the wrong order. ' +
      'The corrected order (OOK, 4ASK, 8ASK, BPSK, …) is used.',
  )
  return TRUE_ORDER
}
