import { median } from '../src-main/common/statistics.ts'

/** The median time of `work` in seconds, after warming up, as the PyTorch peer measures it. */
export function measureMedianSeconds(work: (round: number) => unknown, rounds = 20, warmUps = 5): number {
  const times = Array.from({ length: warmUps + rounds }, (_, round) => {
    const started = performance.now()
    work(round)
    return (performance.now() - started) / 1000
  })
  return median(times.slice(warmUps))
}
