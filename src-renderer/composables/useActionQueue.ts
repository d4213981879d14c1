import { useNotices } from '../stores/notices.ts'

/** Serializes actions: key events can arrive faster than main responds, and each action needs the previous one's result. */
export function useActionQueue() {
  const { showError } = useNotices()
  let last: Promise<unknown> = Promise.resolve()
  return (action: () => unknown) => void (last = last.then(action).catch(showError))
}
