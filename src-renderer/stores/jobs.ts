import { defineStore } from 'pinia'
import { shallowRef } from 'vue'
import { formatTrainingTag, type JobStatus } from '../../src-preload/contract/types/jobs.ts'
import { callMain, subscribeToEvents } from '../api.ts'

export const useJobs = defineStore('jobs', () => {
  const jobs = shallowRef<JobStatus[]>([])
  void callMain('jobs.list', {}).then((list) => (jobs.value = list))
  subscribeToEvents((event) => {
    if (event.type === 'jobs') jobs.value = event.jobs
  })
  return {
    jobs,
    findTrainingJob: (id: number) => jobs.value.find(({ tag }) => tag === formatTrainingTag(id)),
    cancel: (id: number) => callMain('jobs.cancel', { id }),
  }
})
