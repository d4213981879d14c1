import { toRaw } from 'vue'
import type { Args, Bridge, CallName, Envelope, Result } from '../src-preload/contract/index.ts'
import type { AppEvent } from '../src-preload/contract/system.ts'
import type { Failure } from '../src-preload/contract/types/failures.ts'

declare global {
  interface Window {
    wavesift: Bridge
  }
}

export class CallError extends Error {
  readonly kind: Failure['kind']

  constructor({ kind, message }: Failure) {
    super(message)
    this.kind = kind
  }
}

function unwrapEnvelope<Value>(envelope: Envelope<Value>): Value {
  if (envelope.ok) return envelope.value
  throw new CallError(envelope.failure)
}

/** Vue's proxies cannot cross the bridge. */
function stripProxies<Value>(value: Value): Value {
  if (Array.isArray(value)) return value.map(stripProxies) as Value
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return toRaw(value)
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, stripProxies(item)])) as Value
}

export async function callMain<Name extends CallName>(name: Name, args: Args<Name>): Promise<Result<Name>> {
  return unwrapEnvelope(await window.wavesift.call(name, stripProxies(args)))
}

/** Turns dropped files into tokens that calls accept. */
export const admitFiles = async (files: File[]) =>
  unwrapEnvelope(await window.wavesift.admitFiles([...files]))

const listeners = new Set<(event: AppEvent) => void>()
window.wavesift.listen((event) => listeners.forEach((listener) => listener(event)))

/** Returns a function that stops listening. */
export function subscribeToEvents(listener: (event: AppEvent) => void): () => void {
  listeners.add(listener)
  return () => listeners.delete(listener)
}
