import type { GeneratorSettings } from '../../src-preload/contract/types/generator.ts'
import { generateFrames } from '../dsp/simulation/generator.ts'
import { writeFrames } from './datasets/writeFrames.ts'
import { auditImportedDataset, type ImportedDataset } from './importFiles.ts'
import type { ReadContext } from './types.ts'

/** A generated dataset at `framesPath`, audited like an imported one. */
export async function generateFile(
  settings: GeneratorSettings,
  framesPath: string,
  report: ReadContext['report'] = () => {},
): Promise<ImportedDataset> {
  const { index, batches } = generateFrames(settings)
  function* reportBatches() {
    let values = 0
    for (const batch of batches) {
      report('Generating', (values += batch.length) / (2 * settings.frameLength * settings.frames))
      yield batch
    }
  }
  const frames = await writeFrames(framesPath, settings.frameLength, reportBatches())
  return auditImportedDataset({ frames, index, findings: [] }, report)
}
