import { defineStore } from 'pinia'
import { ref } from 'vue'
import type { Recipe } from '../../src-preload/contract/types/methods.ts'
import type { Experiment } from '../../src-preload/contract/types/runs.ts'

/** The Experiment screen's choices. They outlive the screen, so that a second method can train on the same split. */
export const useDraft = defineStore('draft', () => ({
  experiment: ref<Experiment>(),
  recipe: ref<Recipe>(),
  /** The method that the last dataset proposed. */
  proposed: ref<string>(),
}))
