import { defineStore } from 'pinia'
import { ref } from 'vue'
import { CallError, subscribeToEvents } from '../api.ts'

interface Notice {
  id: number
  type: 'success' | 'error'
  text: string
}

const SUCCESS_TIMEOUT_MS = 4000
const TIMEOUT_MS_PER_CHARACTER = 60
const MAX_VISIBLE = 4

export const useNotices = defineStore('notices', () => {
  const notices = ref<Notice[]>([])
  let nextId = 0

  function dismiss(id: number) {
    notices.value = notices.value.filter((notice) => notice.id !== id)
  }

  function show(type: Notice['type'], text: string) {
    const id = nextId++
    notices.value = [...notices.value.filter((notice) => notice.text !== text), { id, type, text }].slice(
      -MAX_VISIBLE,
    )
    if (type === 'success')
      setTimeout(() => dismiss(id), SUCCESS_TIMEOUT_MS + TIMEOUT_MS_PER_CHARACTER * text.length)
  }

  function showError(error: unknown) {
    if (!(error instanceof CallError)) console.error(error instanceof Error ? error.stack : error)
    else if (error.kind === 'cancelled') return
    show('error', error instanceof Error ? error.message : String(error))
  }

  subscribeToEvents((event) => {
    if (event.type === 'failure') show('error', event.message)
    if (event.type === 'success') show('success', event.message)
  })

  return {
    notices,
    dismiss,
    showError,
    showSuccess: (text: string) => show('success', text),
    /** Takes an export's answer: the file's name, or null if the user cancelled. */
    showSaved: (name: string | null) => void (name && show('success', `Saved ${name}`)),
  }
})
