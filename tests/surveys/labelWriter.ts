// Labels bursts until it is killed, and prints each label once its call has returned.
import { writeSync } from 'node:fs'
import { moveMembers } from '../../src-main/services/surveys/signalEdits.ts'
import { listSignals, readSignalArray } from '../../src-main/store/surveys/signals.ts'
import { openWorkspace } from '../../src-main/store/workspace.ts'

const [directory, prefix] = process.argv.slice(2)
const workspace = openWorkspace(directory)
const context = { workspace, changed: () => undefined }
const [signal] = listSignals(workspace, 1).filter(({ number }) => number > 0)
const burstIds = [...readSignalArray(workspace, signal, 'memberIds')]
for (let index = 0; ; index++) {
  moveMembers(context, { ...signal, burstIds, destination: { name: `${prefix} ${index}` } })
  writeSync(1, `${prefix} ${index}\n`)
}
