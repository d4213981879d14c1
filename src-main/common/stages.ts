import { setImmediate as yieldToEventLoop } from 'node:timers/promises'

/** A long computation as a generator, which yields wherever its caller may yield to the event loop. */
export type Stages<Result> = Generator<void, Result>

export function runStagesSync<Result>(stages: Stages<Result>): Result {
  for (;;) {
    const { done, value } = stages.next()
    if (done) return value
  }
}

export async function runStagesAsync<Result>(stages: Stages<Result>): Promise<Result> {
  for (; ; await yieldToEventLoop()) {
    const { done, value } = stages.next()
    if (done) return value
  }
}
