// Device notices for the current job, shown in the job bar, on the command line and in the run record.
type Topic = 'device' | 'training batch' | 'scoring batch' | 'cache'

const notices = new Map<Topic, string>()
let listener: (() => void) | undefined

/** Replaces any earlier notice on the topic. */
export function setNotice(topic: Topic, text: string): void {
  if (notices.get(topic) === text) return
  notices.set(topic, text)
  listener?.()
}

export const getNotices = () => [...notices.values()]

/** Begins a job, with no notices. */
export function resetNotices(onNotice?: () => void): void {
  notices.clear()
  listener = onNotice
}
