import type {
  ValidationResult,
  ExperimentOptions,
  ExperimentPreview,
} from '../../../src-preload/contract/experiments.ts'
import type { Experiment } from '../../../src-preload/contract/types/runs.ts'
import { InputError } from '../../common/errors.ts'
import type { FrameIndex } from '../../common/frames.ts'
import {
  createDefaultExperiment,
  computeOpenness,
  createPaperExperiment,
} from '../../evaluation/protocols.ts'
import { splitDataset, encodeGroundTruth } from '../../evaluation/split.ts'
import { readFrameIndex, getDataset } from '../../store/library/datasets.ts'
import type { Workspace } from '../../store/types.ts'
import { getDefaultMethod } from './recipes.ts'

export function catchInputError<Value>(compute: () => Value): ValidationResult<Value> {
  try {
    return { value: compute() }
  } catch (error) {
    if (error instanceof InputError) return { problem: error.message }
    throw error
  }
}

const MAX_SNR_STEPS = 100

/** The dataset's SNR labels, ascending; or whole decibels that span them, if they are measured and all differ. */
export function listSnrSteps({ snr }: FrameIndex): number[] {
  const sortUnique = (values: ArrayLike<number> & Iterable<number>) =>
    [...new Set(values)].filter(Number.isFinite).sort((a, b) => a - b)
  const labels = sortUnique(snr)
  return labels.length <= MAX_SNR_STEPS
    ? labels
    : sortUnique([...labels.map(Math.floor), ...labels.map(Math.ceil)])
}

export function getExperimentOptions(workspace: Workspace, datasetId: number): ExperimentOptions {
  const index = readFrameIndex(workspace, datasetId)
  const presets = (['paper-a', 'paper-b'] as const).map((protocol) => ({
    protocol,
    experiment: catchInputError(() => ({ ...createPaperExperiment(protocol, index), datasetId })),
  }))
  return {
    snrs: listSnrSteps(index),
    initial: { ...createDefaultExperiment(index.classes), datasetId },
    presets,
    method: getDefaultMethod(getDataset(workspace, datasetId)),
  }
}

export function previewExperiment(workspace: Workspace, experiment: Experiment): ExperimentPreview {
  const index = readFrameIndex(workspace, experiment.datasetId)
  const classes = index.classes.map((name) => ({ name, frames: 0 }))
  const { snr } = experiment
  index.label.forEach((label, frame) => {
    if (label >= 0 && (!snr || (index.snr[frame] >= snr[0] && index.snr[frame] <= snr[1])))
      classes[label].frames++
  })
  const counts = catchInputError(() => {
    const { train, calibration, test } = splitDataset(index, experiment)
    const unknownTest = encodeGroundTruth(index, experiment, test).filter((code) => code < 0).length
    return {
      train: train.length,
      calibration: calibration.length,
      knownTest: test.length - unknownTest,
      unknownTest,
    }
  })
  return { classes, counts, openness: computeOpenness(experiment.known.length, experiment.unknown.length) }
}
