import type { z } from 'zod'
import { burstCalls } from './bursts.ts'
import { compareCalls } from './compare.ts'
import type { PickedFile, CallResult } from './define.ts'
import { deletionCalls } from './deletion.ts'
import { desktopCalls } from './desktop.ts'
import { experimentCalls } from './experiments.ts'
import { inspectorCalls } from './inspector.ts'
import { libraryCalls } from './library.ts'
import { reportCalls } from './reports.ts'
import { reviewCalls } from './review.ts'
import { runCalls } from './runs.ts'
import { studyCalls } from './studies.ts'
import { surveyCalls } from './surveys.ts'
import { systemCalls, type AppEvent } from './system.ts'
import type { Failure } from './types/failures.ts'
import { workerCalls } from './workers.ts'

const serviceCalls = {
  ...systemCalls,
  ...surveyCalls,
  ...libraryCalls,
  ...burstCalls,
  ...inspectorCalls,
  ...experimentCalls,
  ...runCalls,
  ...studyCalls,
  ...reportCalls,
  ...compareCalls,
  ...reviewCalls,
  ...deletionCalls,
  ...workerCalls,
}

export const contract = { ...desktopCalls, ...serviceCalls }

export type ServiceCalls = typeof serviceCalls
type Contract = typeof contract
export type CallName = keyof Contract
export type Args<Name extends CallName> = z.input<Contract[Name]['args']>
export type Result<Name extends CallName> = CallResult<Contract[Name]>

export type Envelope<Value> = { ok: true; value: Value } | { ok: false; failure: Failure }

export interface Bridge {
  call<Name extends CallName>(name: Name, args: Args<Name>): Promise<Envelope<Result<Name>>>
  admitFiles(files: File[]): Promise<Envelope<PickedFile[]>>
  listen(listener: (event: AppEvent) => void): void
}
