import type { Experiment } from '../../src-preload/contract/types/runs.ts'
import { useMethods } from '../stores/methods.ts'
import { useWorkspace } from '../stores/workspace.ts'

/** One line that says where a result comes from. It always names the protocol. */
export function useExperimentSummary() {
  const workspace = useWorkspace()
  const methods = useMethods()
  return (experiment: Experiment | null) => {
    if (!experiment) return 'No test results'
    const { datasetId, protocol, unknown } = experiment
    return [
      `${methods.protocol(protocol)?.name ?? protocol} protocol`,
      workspace.datasets.find(({ id }) => id === datasetId)?.name,
      unknown.length > 0 ? `${unknown.join(', ')} unknown` : 'closed set',
    ].join(' · ')
  }
}
