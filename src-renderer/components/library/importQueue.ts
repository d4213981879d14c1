import { defineStore } from 'pinia'
import { ref } from 'vue'
import type { PickedFile } from '../../../src-preload/contract/define.ts'
import { callMain, subscribeToEvents } from '../../api.ts'
import { useNavigation } from '../../stores/navigation.ts'
import { useSurveyIntake } from '../survey/intake.ts'

/** The queue of files to import, from any screen. */
export const useImportQueue = defineStore('intake', () => {
  const { navigateTo } = useNavigation()
  const surveyIntake = useSurveyIntake()
  /** The first set is in the import dialog. If it is `direct`, a recording that raises no question goes on to its scan. */
  const waiting = ref<{ files: PickedFile[]; direct: boolean }[]>([])

  async function open(input: PickedFile[], direct = true) {
    // A SigMF pair is one recording.
    const isPaired = ({ name }: PickedFile) =>
      name.endsWith('.sigmf-data') && input.some((other) => other.name === name.replace(/data$/, 'meta'))
    const files = input.filter((file) => !isPaired(file))
    const tokens = files.map(({ token }) => token)
    if (direct && tokens.length > 0 && (await callMain('surveys.holdsCaptures', { files: tokens })))
      return surveyIntake.addFiles(files)
    const recordingId =
      direct && files.length === 1 && (await callMain('recordings.find', { file: files[0].token }))
    if (recordingId) navigateTo('recordings', { recordingId })
    else if (files.length > 0) waiting.value.push({ files, direct })
  }

  subscribeToEvents((event) => event.type === 'files' && open(event.files))

  return {
    waiting,
    open,
    pick: async ({ isDirectory = false, direct = true } = {}) =>
      open(await callMain('library.pick', { folder: isDirectory }), direct),
    separate() {
      const [{ files, direct }] = waiting.value
      waiting.value.splice(0, 1, ...files.map((file) => ({ files: [file], direct })))
    },
  }
})
