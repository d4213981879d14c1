import type { DatasetContent } from '../../../src-preload/contract/types/formats.ts'

export function formatSnrColumn({ snrs, binWidth }: DatasetContent['grid'], column: number): string {
  const snr = snrs[column]
  return Number.isNaN(snr) ? 'no SNR' : binWidth ? `${snr} to ${snr + binWidth} dB` : `${snr} dB`
}

/** Messages name command-line options in brackets, for which the window has controls. */
export const stripCliFlags = (message: string) => message.replace(/ \(--[^)]*\)/g, '')
