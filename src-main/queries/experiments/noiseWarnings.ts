import { getDataset } from '../../store/library/datasets.ts'
import type { Workspace } from '../../store/types.ts'

/** The audit's findings on those of `classes` that hold only noise. */
export const listNoiseClassWarnings = (workspace: Workspace, datasetId: number, classes: string[]) =>
  getDataset(workspace, datasetId)
    .findings.filter(
      ({ kind, className }) => kind === 'noise-only' && className !== null && classes.includes(className),
    )
    .map(({ message }) => message)
