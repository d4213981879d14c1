import type { IpcMainInvokeEvent } from 'electron'
import { z } from 'zod'
import { CALL_CHANNEL, DROP_CHANNEL } from '../../src-preload/channels.ts'
import { contract, type CallName, type Envelope } from '../../src-preload/contract/index.ts'
import { InputError } from '../common/errors.ts'
import { createDesktopHandlers } from './commands.ts'
import { logFailure } from './errorHandling.ts'
import { handlers } from './handlers/index.ts'
import { ORIGIN } from './security.ts'
import type { WindowSession } from './windowSession.ts'

const callNameSchema = z.enum(Object.keys(contract) as CallName[])
const droppedPathsSchema = z.array(z.string().min(1, 'Only files on disk can be dropped here.'))

/** The channels belong to the window, so no other window's messages reach them. */
export function registerIpcHandlers(workstation: WindowSession): void {
  const { context, desktop } = workstation
  const { webContents } = workstation.window
  const allHandlers = { ...handlers, ...createDesktopHandlers(workstation) }

  function registerChannel(channel: string, handler: (...rawArguments: unknown[]) => unknown) {
    async function invokeHandler(
      { senderFrame }: IpcMainInvokeEvent,
      rawArguments: unknown[],
    ): Promise<Envelope<unknown>> {
      try {
        if (senderFrame !== webContents.mainFrame || senderFrame.origin !== ORIGIN)
          throw new Error('The sender is not the page of Wavesift.')
        return { ok: true, value: await handler(...rawArguments) }
      } catch (error) {
        return { ok: false, failure: logFailure(error) }
      }
    }
    webContents.ipc.handle(channel, (event, ...rawArguments) => {
      const envelope = invokeHandler(event, rawArguments)
      desktop.trackPendingTask(envelope)
      return envelope
    })
  }

  registerChannel(CALL_CHANNEL, (rawName, args) => {
    const name = validateArguments(callNameSchema, rawName)
    return allHandlers[name](context, validateArguments<unknown>(contract[name].args, args) as never)
  })
  registerChannel(DROP_CHANNEL, (paths) =>
    desktop.registerPaths(validateArguments(droppedPathsSchema, paths)),
  )
}

function validateArguments<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const { success, data, error } = schema.safeParse(value)
  if (success) return data
  const [{ path, message }] = error.issues
  throw new InputError(path.length > 0 ? `${path.join('.')}: ${message}` : message)
}
