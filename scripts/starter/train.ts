import { range } from '../../src-main/common/frames.ts'
import { Random } from '../../src-main/common/random.ts'
import { concatFloat32 } from '../../src-main/common/rows.ts'
import { BURST_FRAME_LENGTH } from '../../src-main/dsp/measurement/burstFrames.ts'
import { NETWORK_CLASSES } from '../../src-main/dsp/simulation/burstClasses.ts'
import { OUTLIER_CLASSES } from '../../src-main/dsp/simulation/outliers.ts'
import { MAX_SNR_DB } from '../../src-main/dsp/simulation/reception.ts'
import { Examples } from '../../src-main/methods/data/examples.ts'
import { writeModel } from '../../src-main/methods/model/modelFile.ts'
import { checkRecipe } from '../../src-main/methods/recipes/catalogue.ts'
import { buildModel } from '../../src-main/methods/training/buildModel.ts'
import { TrainingContext } from '../../src-main/methods/training/context.ts'
import { generateClassFrames, EXAMPLE_CLASSES } from './examples.ts'

/** A higher δ accepts a few more known bursts, but also over 10% of the bursts of a left-out class. */
const ACCEPTANCE = 0.96
/** The share of the bursts that sets the thresholds and is never trained on. */
const CALIBRATION_SHARE = 0.15
const EPOCHS = 40
const BATCH_SIZE = 256
const DISPLAY_FRAMES_PER_CLASS = 2

/** `excludedClass` is left out of training, to measure whether it is then rejected. */
export function trainStarter(path: string, shards: Examples[], excludedClass?: string): void {
  const names = [...NETWORK_CLASSES.keys()]
  const classes = names.filter((name) => name !== excludedClass)
  const kinds = Array.from(EXAMPLE_CLASSES.keys()).filter(
    (kind) => kind >= names.length || names[kind] !== excludedClass,
  )
  const mergeShards = (parts: Examples[], includesLabel: (label: number) => boolean) => {
    const all = parts.reduce((merged, part) => merged.concat(part))
    const labels = all.labels.map((kind) => kinds.indexOf(kind))
    const relabelled = Examples.inMemory(
      concatFloat32(parts.map((part) => part.readRaw())),
      all.frameLength,
      labels,
      'digest',
      all.groups,
    )
    return relabelled.subset(range(all.count).filter((row) => labels[row] >= 0 && includesLabel(labels[row])))
  }
  const calibrationShardCount = Math.ceil(CALIBRATION_SHARE * shards.length)
  const isKnown = (label: number) => label < classes.length
  const [train, heldOut] = [
    mergeShards(shards.slice(calibrationShardCount), isKnown),
    mergeShards(shards.slice(0, calibrationShardCount), isKnown),
  ]
  const outliers = mergeShards(shards, (label) => !isKnown(label)).offsetLabels(-classes.length)

  const displayLabels = range(DISPLAY_FRAMES_PER_CLASS * classes.length).map(
    (index) => index % classes.length,
  )
  const displayFrames = Array.from(displayLabels, (label, index) => {
    const clean = { ...EXAMPLE_CLASSES[kinds[label]], minSnrDb: 25, minSymbols: 1000 }
    return generateClassFrames(clean, new Random('shown', index)).subarray(0, 2 * BURST_FRAME_LENGTH)
  })
  const displayExamples = Examples.inMemory(
    concatFloat32(displayFrames),
    BURST_FRAME_LENGTH,
    displayLabels,
    'rms',
  )

  const recipe = checkRecipe({
    method: 'starter',
    budget: 'standard',
    backbone: { id: 'statistics', settings: { measured: false } },
    objective: { id: 'outliers', settings: { kinds: OUTLIER_CLASSES.length } },
    scorer: { id: 'evidence', settings: { sharpness: 1.5 } },
    training: {
      steps: Math.ceil((EPOCHS * (train.count + outliers.count)) / BATCH_SIZE),
      batchSize: BATCH_SIZE,
      learningRate: 0.005,
      weightDecay: 0.1,
      keptExamples: 64,
    },
  })
  const minSnrDb = Math.min(...[...NETWORK_CLASSES.values()].map((kind) => kind.minSnrDb))
  using model = buildModel(
    {
      classes,
      frameLength: BURST_FRAME_LENGTH,
      snrRange: [minSnrDb, MAX_SNR_DB],
      channel: null,
      recipe,
      acceptance: ACCEPTANCE,
      calibration: { rule: 'conformal', scores: [] },
    },
    { train, heldOut, shown: displayExamples, outliers },
    undefined,
    new TrainingContext(1, classes, () => {}),
  )
  writeModel(path, model.data)
}
