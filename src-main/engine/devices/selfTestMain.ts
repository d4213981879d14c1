// Entry point of the child process that runs the self-test on one device.
import { startParentWatchdog } from '../../common/parentWatchdog.ts'
import { activateDevice } from '../backend.ts'
import { computeSelfTestOutputs, measureTrainingThroughput } from '../selfTest.ts'
import type { SelfTestMessage } from './selfTestProcess.ts'

startParentWatchdog()
const send = (message: SelfTestMessage) => process.send?.(message)
void activateDevice(process.argv[2], 'It is being tested.')
  .then(() => ({ ...computeSelfTestOutputs(), framesPerSecond: measureTrainingThroughput() }))
  .then(send, (error: Error) => send({ error: error.message }))
