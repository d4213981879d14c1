import { range } from '../../src-main/common/frames.ts'
import { Random } from '../../src-main/common/random.ts'
import { concatFloat32 } from '../../src-main/common/rows.ts'
import { BURST_FRAME_LENGTH } from '../../src-main/dsp/measurement/burstFrames.ts'
import { CHIRP_CLASS } from '../../src-main/dsp/simulation/burstClasses.ts'
import { learnClasses } from '../../src-main/methods/learning/learnClasses.ts'
import { packExamples, unpackExamples } from '../../src-main/methods/data/storedExamples.ts'
import { readModel, writeModel } from '../../src-main/methods/model/modelFile.ts'
import { generateClassFrames } from './examples.ts'

const EXAMPLE_COUNT = 300
const STORED_OUTLIER_COUNT = 24

/** Adds the class Chirp to the model at `path`, as a Gaussian over its frozen network. */
export function teachChirps(path: string): void {
  const frames = Array.from(range(EXAMPLE_COUNT), (index) =>
    generateClassFrames(CHIRP_CLASS, new Random('chirps', index)).subarray(0, 2 * BURST_FRAME_LENGTH),
  )
  const examples = { frames: concatFloat32(frames), labels: frames.map(() => 'Chirp') }
  learnClasses({ modelPath: path, childPath: path, mode: 'instant', seed: 1, examples }, () => {})
  trimStoredExamples(path)
}

/** Makes room for the Gaussians, so that the file stays under 5 MB. */
function trimStoredExamples(path: string): void {
  const model = readModel(path)
  const stored = unpackExamples(model.examples, 'rms')
  const examples = packExamples({
    ...stored,
    shown: stored.shown?.sample(1),
    outliers: stored.outliers?.sample(STORED_OUTLIER_COUNT),
  })
  writeModel(path, { ...model, examples })
}
