import type { JobStatus } from '../../src-preload/contract/types/jobs.ts'
import { formatDuration } from '../../src-preload/shared/format.ts'
import { sanitizeTerminalText } from './sanitize.ts'

const LOG_INTERVAL_MS = 10_000
const CLEAR_LINE = '\r\x1b[K'

/** One line that rewrites itself on a terminal; in a log, a line for each stage and every ten seconds. */
export function createProgressPrinter(): (jobs: JobStatus[]) => void {
  const { stderr } = process
  let last = { stage: '', time: 0 }
  const printedNotices = new Set<string>()
  return (jobs) => {
    const job = jobs.find(({ progress }) => progress)
    if (stderr.isTTY) stderr.write(CLEAR_LINE)
    for (const notice of jobs.flatMap(({ progress }) => progress?.notice ?? [])) {
      if (!printedNotices.has(notice)) stderr.write(`note: ${sanitizeTerminalText(notice)}\n`)
      printedNotices.add(notice)
    }
    if (!job?.progress) return
    const { stage, fraction, secondsLeft } = job.progress
    const remainingText = secondsLeft === undefined ? '' : `, ${formatDuration(secondsLeft)} left`
    const line = sanitizeTerminalText(
      `${job.title}: ${stage} (${Math.floor(100 * fraction)}%${remainingText})`,
    )
    if (stderr.isTTY) stderr.write(line.slice(0, stderr.columns - 1))
    else if (stage !== last.stage || Date.now() - last.time > LOG_INTERVAL_MS) {
      last = { stage, time: Date.now() }
      stderr.write(`${line}\n`)
    }
  }
}
