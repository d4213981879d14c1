import type { Progress } from '../../../src-preload/contract/types/methods.ts'

/** Maps the progress of consecutive stages to a fraction of the whole job, and estimates the remaining time. */
export class ProgressTracker {
  private span = { from: 0, width: 0 }
  private rateBaseline: { seconds: number; fraction: number } | undefined
  private readonly report: (progress: Progress) => void

  constructor(report: (progress: Progress) => void) {
    this.report = report
  }

  /** The next stage takes `jobFraction` of the job. */
  beginStage(jobFraction: number): void {
    this.span = { from: this.span.from + this.span.width, width: jobFraction }
  }

  /** `stageFraction` is the completed fraction of the current stage. */
  reportProgress(stage: string, stageFraction: number, point?: Progress['point']): void {
    const fraction = Math.min(1, this.span.from + this.span.width * stageFraction)
    const seconds = performance.now() / 1000
    this.rateBaseline ??= { seconds, fraction }
    const [elapsed, advance] = [seconds - this.rateBaseline.seconds, fraction - this.rateBaseline.fraction]
    const secondsLeft = elapsed > 1 && advance > 0 ? ((1 - fraction) * elapsed) / advance : undefined
    this.report({ stage, fraction, secondsLeft, point })
  }

  /** Measures the rate from the next report on. */
  resetRateEstimate(): void {
    this.rateBaseline = undefined
  }
}
