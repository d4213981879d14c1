import { basename } from 'node:path'
import type { inspectorCalls } from '../../../src-preload/contract/inspector.ts'
import {
  demodulateStoredBurst,
  locateBurst,
  openBurst,
  setDemodulationOverrides,
} from '../../services/inspector/inspector.ts'
import { getRecording } from '../../store/library/recordings.ts'
import type { Handlers } from './context.ts'

export const inspectorHandlers: Handlers<typeof inspectorCalls> = {
  'inspector.open': openBurst,
  'inspector.demodulate': demodulateStoredBurst,
  'inspector.traces': ({ workspace, jobs }, { recordingId, number, ...request }) =>
    jobs.runViewing('burstTraces', { ...locateBurst(workspace, { recordingId, number }), request }),
  'inspector.setOverrides': setDemodulationOverrides,
  'inspector.audio': ({ workspace, jobs }, { mode, ...reference }) =>
    jobs.runInteractive('burstAudio', { ...locateBurst(workspace, reference), mode }),
  'inspector.saveAudio': async ({ workspace, jobs, desktop }, { mode, ...reference }) => {
    const { pickExportPath } = await import('./saveDialog.ts')
    const { writeExport } = await import('../../queries/documents/write.ts')
    const input = { ...locateBurst(workspace, reference), mode }
    const { bytes, seconds, isTruncated } = await jobs.runInteractive('burstWav', input)
    const { name } = getRecording(workspace, reference.recordingId)
    const path = await pickExportPath(desktop, `${name} burst ${reference.number} ${mode}`, 'wav')
    if (!path) return null
    await writeExport(path, bytes)
    return isTruncated ? `the first ${seconds} s as ${basename(path)}` : basename(path)
  },
}
