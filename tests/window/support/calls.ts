import type { Args, CallName, Result } from '../../../src-preload/contract/index.ts'
import type { AppDriver } from './launch.ts'

/** Makes a call from the page, as a view does. A failure is thrown with its message. */
export async function callFromPage<Name extends CallName>({ page }: AppDriver, name: Name, args: Args<Name>) {
  const answer = await page.evaluate(
    ([name, args]) => (window as any).wavesift.call(name, args),
    [name, args],
  )
  if (!answer.ok) throw new Error(answer.failure.message)
  return answer.value as Result<Name>
}
