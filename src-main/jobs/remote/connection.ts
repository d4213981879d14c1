import { Redis, type RedisOptions } from 'ioredis'
import { once } from 'node:events'
import { getCACertificates } from 'node:tls'
import { InputError } from '../../common/errors.ts'
import type { QueueAddress } from './address.ts'

const RESPONSE_TIMEOUT_MS = 10_000

const CAUSES: [RegExp, string][] = [
  [/NOAUTH/, 'it asks for a password'],
  [/WRONGPASS|invalid password/, 'it refused the user name or password'],
  [/ECONNREFUSED/, 'nothing listens there'],
  [/ENOTFOUND|EAI_AGAIN/, 'its name is not known'],
  [/ECONNRESET/, 'it closed the connection, and may expect TLS (rediss://)'],
  [/SELF_SIGNED|UNABLE_TO_/, 'this system does not trust its certificate'],
  [/ABORT_ERR|ETIMEDOUT|timed out/, 'it does not answer'],
]

/** Redis errors contain the failed command, including the password, so only a redacted message is returned. */
export function describeConnectionError(error: unknown, { password }: QueueAddress): string {
  const { code = '', message = '' } = error as NodeJS.ErrnoException
  const known = CAUSES.find(([pattern]) => pattern.test(`${code} ${message}`))
  return known?.[1] ?? (password ? message.replaceAll(password, '***') : message)
}

export const createConnectionError = (address: QueueAddress, error: unknown) =>
  new InputError(
    `The queue's server ${address.server} cannot be used: ${describeConnectionError(error, address)}.`,
  )

/** While the server is unreachable, commands on this connection fail immediately. */
export const FAIL_FAST_OPTIONS: RedisOptions = {
  enableOfflineQueue: false,
  commandTimeout: RESPONSE_TIMEOUT_MS,
}
/** While the server is unreachable, commands on this connection are retried indefinitely. */
export const RETRY_FOREVER_OPTIONS: RedisOptions = { maxRetriesPerRequest: null }

/** Throws if the server is unreachable now. A connection that is lost later reconnects. */
export async function connectRedis(address: QueueAddress, options: RedisOptions, signal?: AbortSignal) {
  const url = new URL(address.server)
  url.password = encodeURIComponent(address.password)
  // A lab's own certificate authority is in the system's store, which Node leaves unread.
  const tls =
    url.protocol === 'rediss:' ? { ca: [...getCACertificates(), ...getCACertificates('system')] } : undefined
  const redis = new Redis(url.href, { ...options, tls }).on('error', () => undefined)
  try {
    const abortSignals = [AbortSignal.timeout(RESPONSE_TIMEOUT_MS), ...(signal ? [signal] : [])]
    await once(redis, 'ready', { signal: AbortSignal.any(abortSignals) })
    return Object.assign(redis, { [Symbol.dispose]: () => redis.disconnect() })
  } catch (error) {
    redis.disconnect()
    throw createConnectionError(address, error)
  }
}
