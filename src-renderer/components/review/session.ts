import { createInjectionState } from '@vueuse/core'
import { computed, ref, shallowRef } from 'vue'
import type { FrameGroup } from '../../../src-preload/contract/review.ts'
import type { Label } from '../../../src-preload/contract/types/labels.ts'
import type { Review, ReviewOverview, ReviewProgress } from '../../../src-preload/contract/types/review.ts'
import type { Run } from '../../../src-preload/contract/types/runs.ts'
import { formatCount } from '../../../src-preload/shared/format.ts'
import { resolveItemSource } from '../../../src-preload/shared/itemSource.ts'
import { callMain } from '../../api.ts'
import { useActionQueue } from '../../composables/useActionQueue.ts'
import type { FrameScope } from '../../composables/useFrameRows.ts'
import { getGroupKey, listGroups } from './groups.ts'
import { useListSelection } from './selection.ts'

export type Overlay = 'label' | 'rename' | 'teach' | 'lineage' | 'log' | 'export' | 'inspector' | 'shortcuts'

const QUICK_KEYS = 9

function createSession(review: Review, run: () => Run) {
  const { id: reviewId, scoringId, runId, acceptance } = review
  const source = resolveItemSource(review)
  const itemName = review.recordingId ? 'Burst' : 'Frame'

  const overview = shallowRef<ReviewOverview>()
  const progress = shallowRef<ReviewProgress>()
  const reveal = ref(false)
  const overlay = ref<Overlay>()
  const group = shallowRef<FrameGroup>({ of: 'unlabelled' })
  /** The last list of the sidebar, to which a lasso or a search returns. */
  const home = shallowRef(group.value)
  const selection = useListSelection()

  const groups = computed(() =>
    overview.value && progress.value ? listGroups(overview.value, progress.value) : [],
  )
  const classNames = computed(() =>
    (progress.value?.labels ?? []).flatMap(({ label }) => (label.kind === 'class' ? [label.name] : [])),
  )
  const cluster = computed(() => {
    if (group.value.of !== 'cluster' || !overview.value || !progress.value) return undefined
    const { position } = group.value
    return { ...overview.value.clusters[position], ...progress.value.clusters[position] }
  })
  /** Labelling the rest of a cluster skips the members that already have a label. */
  const skippedCount = computed(() => {
    const { labelled = 0, frames = 0 } = cluster.value ?? {}
    return selection.extent.value === 'list' && labelled < frames ? labelled : 0
  })

  const enqueueAction = useActionQueue()
  const loadProgress = async () => (progress.value = await callMain('review.progress', { reviewId }))
  const loadOverview = async () =>
    (overview.value = await callMain('review.overview', { reviewId, reveal: reveal.value }))

  async function open(next: FrameGroup) {
    selection.show(await callMain('review.frames', { reviewId, group: next }))
    group.value = next
    if (next.of !== 'lasso' && next.of !== 'similar') home.value = next
  }

  /** The next cluster that has unlabelled members, if there is one. */
  function findUnfinishedCluster(after: number): FrameGroup | undefined {
    const position = (overview.value?.clusters ?? []).findIndex(
      ({ frames }, index) => index > after && progress.value?.clusters[index].labelled !== frames,
    )
    return position < 0 ? undefined : { of: 'cluster', position }
  }

  /** A list that is defined by labels is fetched again, unless the analyst is in the middle of it. */
  async function refresh() {
    await loadProgress()
    const shown = group.value
    if (selection.extent.value !== 'list' || (shown.of !== 'label' && shown.of !== 'unlabelled')) return
    await open(
      groups.value.some((listed) => getGroupKey(listed.group) === getGroupKey(shown))
        ? shown
        : { of: 'unlabelled' },
    )
  }

  async function label(input: Label | null, note = '') {
    const frames = selection.selected.value
    if (frames.length === 0) return
    const wasWhole = selection.extent.value === 'list'
    await callMain('labels.set', {
      ...source,
      frames,
      label: input,
      note,
      keepExisting: skippedCount.value > 0,
    })
    if (!wasWhole) selection.advance()
    await refresh()
    const next =
      wasWhole && input && group.value.of === 'cluster' && findUnfinishedCluster(group.value.position)
    if (next) await open(next)
  }

  enqueueAction(async () => {
    await Promise.all([loadOverview(), loadProgress()])
    await open(findUnfinishedCluster(-1) ?? groups.value[0].group)
  })

  return {
    ...selection,
    review,
    source,
    itemName,
    formatItemCount: (count: number) =>
      `${formatCount(count)} ${itemName.toLowerCase()}${count === 1 ? '' : 's'}`,
    run: computed(run),
    overview,
    progress,
    reveal,
    overlay,
    group,
    groups,
    cluster,
    skippedCount,
    classNames,
    quickLabels: computed(() => classNames.value.slice(0, QUICK_KEYS)),
    scope: computed((): FrameScope => {
      return { source, acceptance, reveal: reveal.value, runs: [{ runId, scoringId, name: run().name }] }
    }),
    enqueueAction,
    open,
    label,
    async step(delta: number) {
      const index = groups.value.findIndex((listed) => getGroupKey(listed.group) === getGroupKey(home.value))
      const next = groups.value[index + delta]
      if (next) await open(next.group)
    },
    async back() {
      if (selection.extent.value !== 'list') selection.selectAll()
      else if (group.value !== home.value) await open(home.value)
    },
    async findSimilar(frame = selection.currentFrame.value) {
      if (frame === undefined) return
      await open({ of: 'similar', frame })
      selection.moveTo(0)
    },
    async rename(from: string, to: string) {
      await callMain('labels.rename', { ...source, from, to })
      if (getGroupKey(group.value) === getGroupKey({ of: 'label', label: { kind: 'class', name: from } })) {
        await open({ of: 'label', label: { kind: 'class', name: to } })
      }
      await loadProgress()
    },
    undo: () => callMain('labels.undo', source).then(refresh),
    redo: () => callMain('labels.redo', source).then(refresh),
    toggleReveal() {
      reveal.value = !reveal.value
      return loadOverview()
    },
    recluster: (unlabelledOnly: boolean) => callMain('review.clusterAgain', { reviewId, unlabelledOnly }),
  }
}

export type ReviewSession = ReturnType<typeof createSession>

const [provideSession, injectSession] = createInjectionState(createSession)
export { provideSession }

export function useReviewSession(): ReviewSession {
  const session = injectSession()
  if (!session)
    throw new Error('useReviewSession() requires an ancestor component that calls provideSession().')
  return session
}
