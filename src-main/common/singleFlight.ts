/** Creates a function that runs `start` once for each key: a call with the key of a pending one shares its result. */
export function createSingleFlight<Result = void>() {
  const pending = new Map<string, Promise<Result>>()
  return (key: unknown, start: () => Promise<Result>): Promise<Result> => {
    const text = JSON.stringify(key)
    const result = pending.get(text) ?? start().finally(() => pending.delete(text))
    pending.set(text, result)
    return result
  }
}
