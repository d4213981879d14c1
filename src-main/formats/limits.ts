import { InputError } from '../common/errors.ts'

/** Set well above real files, so that only a corrupt or malicious one reaches them. See docs/formats.md. */
export const LIMITS = {
  frames: 50_000_000,
  frameLength: 1 << 20,
  classes: 4096,
  /** Of a label, in characters. */
  labelLength: 256,
  archiveMembers: 100_000,
  /** Maximum compression ratio, up to `bytes` of decompressed data. Real samples reach 2 to 20, and sorted labels 1,000. */
  expansion: [
    { ratio: Infinity, bytes: 32 * 2 ** 20 },
    { ratio: 2000, bytes: 256 * 2 ** 20 },
    { ratio: 200, bytes: 256 * 2 ** 30 },
  ],
  metadataBytes: 256 * 2 ** 20,
  lineBytes: 64 * 2 ** 20,
  /** The most that is held in memory from one read. */
  readBytes: 2 ** 30,
  /** WAV data chunks, SigMF captures or annotations. */
  segments: 10_000_000,
  pickleSteps: 20_000_000,
}

export const formatGroupedInteger = (count: number) => count.toLocaleString('en-US')

export function checkLimit(count: number, limit: number, unit: string): void {
  if (!(count <= limit)) {
    throw new InputError(
      `It claims ${formatGroupedInteger(count)} ${unit}, and the limit is ${formatGroupedInteger(limit)}.`,
    )
  }
}
