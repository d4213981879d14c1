import { useLocalStorage } from '@vueuse/core'
import { onScopeDispose, shallowRef, watch, type Ref } from 'vue'
import type { AudioMode } from '../../../src-preload/contract/types/inspector.ts'
import { callMain } from '../../api.ts'
import { useNotices } from '../../stores/notices.ts'
import type { InspectorEntry } from './entry.ts'

export function useAudio(current: Ref<InspectorEntry>) {
  const { showError, showSaved } = useNotices()
  const audioMode = useLocalStorage<AudioMode>('audioMode', 'AM')
  /** Set from the request until the clip ends. */
  const playback = shallowRef<AudioContext>()

  function stopAudio() {
    void playback.value?.close()
    playback.value = undefined
  }
  watch([current, audioMode], stopAudio)
  onScopeDispose(stopAudio)

  async function playAudio() {
    const context = (playback.value = new AudioContext())
    const { samples, sampleRate } = await callMain('inspector.audio', {
      ...current.value.reference,
      mode: audioMode.value,
    })
    if (playback.value !== context) return
    const buffer = new AudioBuffer({ length: samples.length, sampleRate })
    buffer.getChannelData(0).set(samples)
    const source = new AudioBufferSourceNode(context, { buffer })
    source.onended = () => playback.value === context && stopAudio()
    source.connect(context.destination)
    source.start()
  }

  return {
    audioMode,
    playback,
    toggleAudio() {
      if (playback.value) return stopAudio()
      playAudio().catch((failure) => {
        stopAudio()
        showError(failure)
      })
    },
    saveAudio: async () =>
      showSaved(await callMain('inspector.saveAudio', { ...current.value.reference, mode: audioMode.value })),
  }
}
