import { useLocalStorage } from '@vueuse/core'
import { computed, inject, provide, ref, watch, type InjectionKey } from 'vue'
import type { MemberDestination } from '../../../src-preload/contract/surveys.ts'
import type { Signal } from '../../../src-preload/contract/types/surveys.ts'
import { callMain } from '../../api.ts'
import { useActionQueue } from '../../composables/useActionQueue.ts'
import { useLiveQuery } from '../../composables/useLiveQuery.ts'
import { useMemberSelection } from './members.ts'
import { getSignalKey, useSignalOrder } from './signalOrder.ts'

export type Overlay = 'name' | 'merge' | 'move' | 'shortcuts'

function createSession(surveyId: number, initialNumber?: number) {
  const overview = useLiveQuery('surveys.overview', () => ({ surveyId }), ['surveys', 'signalTypes'])
  const refresh = useLiveQuery('surveys.refresh', () => ({ surveyId }), [
    'signalTypes',
    'bursts',
    'recordings',
  ])
  const allSignals = computed(() => overview.data.value?.signals ?? [])
  const isClutterShown = useLocalStorage('survey.isClutterShown', false)
  const order = useSignalOrder(() =>
    allSignals.value.filter(({ status }) => status !== 'clutter' || isClutterShown.value),
  )
  const { signals } = order

  const selectedKey = ref(
    initialNumber === undefined ? undefined : getSignalKey({ surveyId, number: initialNumber }),
  )
  const signal = computed(
    () => signals.value.find((row) => getSignalKey(row) === selectedKey.value) ?? signals.value.at(0),
  )
  const members = useMemberSelection(signal)
  const overlay = ref<Overlay>()
  // An open prompt keeps its subject, even while a scan reorders the rows.
  watch(overlay, () => signal.value && selectSignal(signal.value), { flush: 'sync' })

  function selectSignal(target: Signal): void {
    selectedKey.value = getSignalKey(target)
  }

  function stepSignal(delta: number): void {
    const index = signals.value.findIndex((row) => row === signal.value)
    const next = signals.value.at(Math.max(0, Math.min(signals.value.length - 1, index + delta)))
    if (next) selectSignal(next)
  }

  /** Resolves with the signals as they are after every edit so far. */
  async function loadCurrentSignals(): Promise<Signal[]> {
    await callMain('surveys.refresh', { surveyId })
    return (await callMain('surveys.overview', { surveyId })).signals
  }

  /** Goes to the next signal that has doubtful members, or leaves triage if none has. */
  async function advanceTriage(): Promise<void> {
    const next = (await loadCurrentSignals()).find(
      ({ doubtfulCount, change }) => doubtfulCount > 0 && change !== 'gone',
    )
    if (next) selectSignal(next)
    members.onlyDoubtful.value = next !== undefined
  }

  const editSignal =
    <Args extends unknown[]>(
      edit: (key: { surveyId: number; number: number }, ...args: Args) => Promise<void>,
    ) =>
    async (...args: Args) => {
      if (signal.value) await edit({ surveyId: signal.value.surveyId, number: signal.value.number }, ...args)
    }

  return {
    surveyId,
    overview: overview.data,
    error: computed(() => overview.error.value ?? refresh.error.value),
    allSignals,
    ...order,
    isClutterShown,
    signal,
    members,
    overlay,
    enqueueAction: useActionQueue(),
    selectSignal,
    stepSignal,

    async toggleTriage() {
      if (members.onlyDoubtful.value || signal.value?.doubtfulCount)
        members.onlyDoubtful.value = !members.onlyDoubtful.value
      else await advanceTriage()
    },
    /** After teaching a group, goes to the next new one. */
    nameSignal: editSignal(async (key, name: string) => {
      const wasNew = signal.value?.status === 'new'
      await callMain('signals.name', { ...key, name })
      const current = await loadCurrentSignals()
      const next = current.find(({ status, change }) => wasNew && status === 'new' && change !== 'gone')
      const selection = next ?? current.find((row) => row.name === name)
      if (selection) selectSignal(selection)
    }),
    mergeSignal: editSignal((key, targetNumber: number) =>
      callMain('signals.merge', { ...key, targetNumber }),
    ),
    splitSignal: editSignal((key) => callMain('signals.split', key)),
    moveMembers: editSignal(async (key, destination: MemberDestination) => {
      const burstIds = members.selected.value.map(({ id }) => id)
      if (burstIds.length === 0) return
      selectedKey.value = getSignalKey(key)
      await callMain('signals.moveMembers', { ...key, burstIds, destination })
      const remainingCount = await members.advancePast(burstIds)
      if (members.onlyDoubtful.value && remainingCount === 0) await advanceTriage()
    }),
  }
}

export type SurveySession = ReturnType<typeof createSession>

const SESSION_KEY: InjectionKey<SurveySession> = Symbol('survey')

export function provideSurveySession(surveyId: number, initialNumber?: number): SurveySession {
  const session = createSession(surveyId, initialNumber)
  provide(SESSION_KEY, session)
  return session
}

export function useSurveySession(): SurveySession {
  const session = inject(SESSION_KEY)
  if (!session) throw new Error('useSurveySession was called outside SurveyLayout.')
  return session
}
