import type { AudioClip } from '../../../src-preload/contract/types/inspector.ts'

const HEADER_BYTES = 44

/** Mono, 16-bit PCM. */
export function encodeWav({ samples, sampleRate }: AudioClip): Buffer {
  const file = Buffer.alloc(HEADER_BYTES + 2 * samples.length)
  file.write('RIFF', 0)
  file.writeUInt32LE(file.length - 8, 4)
  file.write('WAVEfmt ', 8)
  file.writeUInt32LE(16, 16)
  file.writeUInt16LE(1, 20) // PCM
  file.writeUInt16LE(1, 22) // channels
  file.writeUInt32LE(sampleRate, 24)
  file.writeUInt32LE(2 * sampleRate, 28) // bytes per second
  file.writeUInt16LE(2, 32) // bytes per frame
  file.writeUInt16LE(16, 34) // bits per sample
  file.write('data', 36)
  file.writeUInt32LE(file.length - HEADER_BYTES, 40)
  samples.forEach((value, index) => file.writeInt16LE(Math.round(32_767 * value), HEADER_BYTES + 2 * index))
  return file
}
