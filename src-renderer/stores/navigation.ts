import { defineStore } from 'pinia'
import { shallowRef } from 'vue'
import type { Screen } from '../../src-preload/contract/shell.ts'
import { subscribeToEvents } from '../api.ts'

/** Each screen's parameters, which its view receives as props. */
export interface Routes {
  survey: { surveyId?: number; number?: number; tab?: 'signals' | 'captures' | 'library' }
  library: { datasetId?: number; recordingId?: number }
  recordings: { recordingId?: number; burst?: number }
  experiment: { datasetId?: number; likeRunId?: number }
  runs: { runId?: number; trainingId?: number }
  studies: { studyId?: number; datasetId?: number }
  compare: { runIds?: number[] }
  review: { runId?: number; datasetId?: number; recordingId?: number }
  reports: { runIds?: number[]; recordingIds?: number[] }
  settings: object
}

export const useNavigation = defineStore('navigation', () => {
  const screen = shallowRef<Screen>('survey')
  const parameters = shallowRef<Partial<Routes>>({})

  /** Without `given`, the screen opens as it was left. A view keeps its selection by going to itself. */
  function navigateTo<To extends Screen>(to: To, routeParameters?: Routes[To]) {
    if (routeParameters) parameters.value = { ...parameters.value, [to]: routeParameters }
    screen.value = to
  }

  subscribeToEvents((event) => event.type === 'go' && navigateTo(event.screen))

  return { screen, parameters, navigateTo }
})
