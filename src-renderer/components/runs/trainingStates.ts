import type { Training } from '../../../src-preload/contract/types/runs.ts'

export const STATE_NAMES: Record<Training['state'], string> = {
  queued: 'Queued',
  interrupted: 'Interrupted',
  stopped: 'Cancelled',
  failed: 'Failed',
  finished: 'Finished',
}

export const formatTrainingState = ({ state, elsewhere }: Training) =>
  elsewhere ? 'Elsewhere' : STATE_NAMES[state]
