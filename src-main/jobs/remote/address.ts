import { unescape } from 'node:querystring'
import { InputError } from '../../common/errors.ts'

/** The queue server and shared directory that clients and workers use. */
export interface QueueAddress {
  /** A URL without its password, fit to show. */
  server: string
  password: string
  /** This machine's path to the shared directory. */
  folder: string
}

/** Separates the password from a server URL. No message quotes the text, because a mistyped password could be anywhere in it. */
export function parseServerUrl(text: string): Omit<QueueAddress, 'folder'> {
  const url = URL.parse(text.includes('://') ? text.trim() : `redis://${text.trim()}`)
  const rest = url && url.pathname + url.search + url.hash
  if (!url?.hostname || !/^rediss?:$/.test(url.protocol) || !/^(\/\d*)?$/.test(rest ?? '')) {
    throw new InputError(
      'The server must be written as redis://HOST:PORT, or rediss://HOST:PORT for TLS. ' +
        'A password that holds / ? or # must be given separately.',
    )
  }
  const password = unescape(url.password)
  url.password = ''
  return { server: url.href, password }
}
