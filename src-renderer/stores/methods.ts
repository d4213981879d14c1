import { defineStore } from 'pinia'
import type { Protocol } from '../../src-preload/contract/types/evaluation.ts'
import type { Budget } from '../../src-preload/contract/types/methods.ts'
import { callMain } from '../api.ts'
import { useQuery } from '../composables/useQuery.ts'

export const BUDGET_NAMES: Record<Budget, { name: string; description: string }> = {
  smoke: { name: 'Smoke', description: 'Some seconds. Proves only that the method runs.' },
  standard: { name: 'Standard', description: 'Sized for a workstation without a GPU.' },
  paper: { name: 'Paper', description: "The paper's own values and epochs." },
}

export const useMethods = defineStore('methods', () => {
  const { data: catalogue } = useQuery(() => callMain('methods.catalogue', {}))
  return {
    catalogue,
    protocol: (id: Protocol) => catalogue.value?.protocols.find((protocol) => protocol.id === id),
  }
})
