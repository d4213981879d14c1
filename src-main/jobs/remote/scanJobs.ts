// Both ends of a batch of captures that a worker scans.
import { hash } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import { z } from 'zod'
import { readOptionsSchema } from '../../../src-preload/contract/library.ts'
import { CancelledError, serializeError } from '../../common/failures.ts'
import { withTemporaryDirectory } from '../../formats/io/temporary.ts'
import { parseSignature } from '../../methods/signalTypes/signature.ts'
import type { CaptureOutcome } from '../handlers/surveyCapture.ts'
import type { JobQueue } from '../queue.ts'
import type { Report } from '../types.ts'
import type { QueueAddress } from './address.ts'
import { runOnWorker } from './client.ts'
import { decodeMessage, encodeMessage } from './messages.ts'
import type { SharedDirectory } from './sharedDirectory.ts'
import { resolveSharedPath } from './sharedPaths.ts'

const sha256 = z.string().regex(/^[0-9a-f]{64}$/)
const count = z.int().nonnegative()
const optionalNumber = z.number().nullable()

const scanRequestSchema = z.object({
  model: sha256,
  acceptance: z.number(),
  captures: z.array(z.object({ path: z.string(), options: readOptionsSchema, answers: readOptionsSchema })),
})

const burstSchema = z.object({
  number: count,
  box: z.object({
    sampleStart: count,
    sampleCount: z.int().positive(),
    lower: z.number(),
    upper: z.number(),
  }),
  decision: z.object({
    verdict: z.enum(['known', 'unknown', 'noise', 'undecidable']),
    label: z.string(),
    score: z.number(),
    reason: z.string(),
    votes: z.array(z.object({ className: z.string(), frames: count })),
    measurements: z.object({
      centre: z.number(),
      bandwidth: z.number(),
      symbolRate: optionalNumber,
      snrDb: optionalNumber,
    }),
    warnings: z.array(z.string()),
  }),
  signature: z.custom<Uint8Array>((value) => value instanceof Uint8Array).overwrite(parseSignature),
  time: z.number(),
  frequencyHz: optionalNumber,
  isRadioFrequency: z.boolean(),
  durationSeconds: optionalNumber,
  snrDb: optionalNumber,
})

const scannedSchema = z.object({
  options: readOptionsSchema,
  content: z.object({
    format: z.string(),
    samples: count,
    sampleRate: optionalNumber,
    fingerprint: sha256,
    captures: z
      .array(
        z.object({ sampleStart: count, centerFrequency: optionalNumber, datetime: z.string().nullable() }),
      )
      .min(1),
  }),
  sha256,
  startTime: z.number(),
  timeSource: z.string(),
  warnings: z.array(z.string()),
  bursts: z.array(burstSchema),
})

const questionSchema = z.object({
  option: readOptionsSchema.keyof(),
  title: z.string(),
  choices: z.array(z.object({ value: z.string(), label: z.string() })),
  value: z.string().nullable(),
})

const outcomesSchema: z.ZodType<CaptureOutcome[]> = z.array(
  z.union([
    z.object({ scanned: scannedSchema }),
    z.object({ message: z.string(), question: questionSchema.optional() }),
  ]),
)

type RemoteScan = Omit<z.output<typeof scanRequestSchema>, 'model'> & {
  modelPath: string
  title: string
  owner: string
}

/** One outcome for each capture, whose `path` is relative to the shared directory. */
export async function scanOnWorker(
  address: QueueAddress,
  { modelPath, title, owner, ...request }: RemoteScan,
  report: Report,
  signal: AbortSignal,
): Promise<CaptureOutcome[]> {
  const modelFile = await readFile(modelPath)
  const job = {
    name: 'scan' as const,
    title,
    owner,
    packed: encodeMessage(scanRequestSchema, { ...request, model: hash('sha256', modelFile) }),
    copyInputs: (directory: SharedDirectory) => directory.put(modelFile),
    readArtifact: (artifact: Buffer) =>
      decodeMessage(
        outcomesSchema.refine(({ length }) => length === request.captures.length),
        artifact,
      ),
  }
  return runOnWorker(address, job, report, signal)
}

/** Reads only files that lie within the shared directory. Returns the hash of the outcomes. */
export async function runScanJob(
  request: string,
  {
    directory,
    root,
    jobs,
    signal,
  }: { directory: SharedDirectory; root: string; jobs: JobQueue; signal: AbortSignal },
): Promise<string> {
  const { model, acceptance, captures } = decodeMessage(scanRequestSchema, await directory.get(request))
  const modelPath = await directory.getVerifiedPath(model)
  const outcomes = await Promise.all(
    captures.map(async ({ path: sharedPath, options, answers }): Promise<CaptureOutcome> => {
      const path = await resolveSharedPath(root, sharedPath)
      if (!path) return { message: `The worker's shared directory has no file ${sharedPath}.` }
      return withTemporaryDirectory((scratch) =>
        jobs.runPooled(
          'scanCapture',
          { modelPath, acceptance, answers, file: { paths: [path], options, scratch } },
          { signal },
        ),
      ).catch((error) =>
        error instanceof CancelledError ? Promise.reject(error) : { message: serializeError(error).message },
      )
    }),
  )
  return directory.put(encodeMessage(outcomesSchema, outcomes))
}
