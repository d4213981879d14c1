import type { Progress } from './methods.ts'

export interface JobStatus {
  id: number
  title: string
  /** Lets a view find the job that does a piece of its work. */
  tag?: string
  state: 'queued' | 'running'
  progress: Omit<Progress, 'point'> | null
}

export const formatTrainingTag = (id: number) => `training ${id}`
