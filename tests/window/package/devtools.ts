import type { ChildProcess } from 'node:child_process'
import type { Readable, Writable } from 'node:stream'

/** Connects to an app started with --remote-debugging-pipe. Playwright would need a port, and Node's inspector. */
export function connectDevtools(app: ChildProcess) {
  const [requests, replies] = app.stdio.slice(3) as [Writable, Readable]
  const pendingRequests: ((reply: any) => void)[] = []
  let buffered = ''
  replies.setEncoding('utf8').on('data', (text) => {
    const messages = (buffered + text).split('\0')
    buffered = messages.pop() as string
    for (const message of messages.map((json) => JSON.parse(json))) pendingRequests[message.id]?.(message)
  })
  for (const pipe of [requests, replies]) pipe.on('error', () => undefined)

  const send = (method: string, params = {}, sessionId?: string) =>
    new Promise<any>((resolve) => {
      const id = pendingRequests.push(({ result }) => resolve(result)) - 1
      requests.write(`${JSON.stringify({ id, method, params, sessionId })}\0`)
    })

  /** Undefined while there is no page yet. */
  async function evaluate(expression: string) {
    const { targetInfos } = await send('Target.getTargets')
    const page = targetInfos.find(({ url }: any) => url.startsWith('wavesift:'))
    const session = page && (await send('Target.attachToTarget', { targetId: page.targetId, flatten: true }))
    const options = { expression, awaitPromise: true, returnByValue: true }
    return session && (await send('Runtime.evaluate', options, session.sessionId))?.result.value
  }

  return { send, evaluate }
}
