import { callMain } from '../../api.ts'
import { useInspector } from '../../stores/inspector.ts'
import { useNavigation } from '../../stores/navigation.ts'

export function useBurstLinks() {
  const { navigateTo } = useNavigation()
  return {
    async openInRecording({ recordingId, number }: { recordingId: number; number?: number }) {
      await callMain('surveys.listRecording', { recordingId })
      navigateTo('recordings', { recordingId, burst: number })
    },
    openInInspector: useInspector().openInspector,
  }
}
