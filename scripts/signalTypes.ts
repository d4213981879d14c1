// usage: npm run signal-types
// Fits and calibrates the distance between signatures on generated protocols, and writes it into the source tree.
import { writeFileSync } from 'node:fs'
import { format, resolveConfig } from 'prettier'
import { generateProtocolSignatures } from './signalTypes/examples.ts'
import { fitDistanceModel } from './signalTypes/fit.ts'

const PROTOCOL_COUNT = 2500

const path = new URL('../src-main/methods/signalTypes/fitted.json', import.meta.url)
const model = fitDistanceModel(
  Array.from({ length: PROTOCOL_COUNT }, (_, seed) => generateProtocolSignatures(seed)),
)
writeFileSync(path, await format(JSON.stringify(model), { ...(await resolveConfig(path)), parser: 'json' }))
