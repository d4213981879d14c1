import { Command, CommanderError } from 'commander'
import { join } from 'node:path'
import { version } from '../common/manifest.ts'
import { serializeError } from '../common/failures.ts'
import { redactSecrets } from '../common/log.ts'
import { createCommandRunner } from './commandRunner.ts'
import { addBurstCommands } from './commands/bursts.ts'
import { addClusterCommand } from './commands/cluster.ts'
import { addEnrollCommand } from './commands/enroll.ts'
import { addLabelCommands } from './commands/labels.ts'
import { addLearningCommands } from './commands/learning.ts'
import { addLibraryCommands } from './commands/library.ts'
import { addMethodsCommand } from './commands/methods.ts'
import { addModelCommands } from './commands/models.ts'
import { addOpenCommand } from './commands/open.ts'
import { addReportCommands } from './commands/reports.ts'
import { addRunCommands } from './commands/runs.ts'
import { addStudyCommands } from './commands/studies.ts'
import { addSurveyCommands } from './commands/survey.ts'
import { addSystemCommands } from './commands/system.ts'
import { addWorkerCommands } from './commands/workers.ts'
import { addWorkspaceCommands } from './commands/workspace.ts'
import { sanitizeTerminalText } from './sanitize.ts'

const EXIT_BAD_INPUT = 2

const program = new Command('wavesift')
  .description('An offline workstation for open-set modulation recognition')
  .version(version)
  .option('--workspace <dir>', 'the workspace, created if missing (default: ~/Wavesift)')
  .option('--json', 'print one JSON document on standard output')
  .configureHelp({ showGlobalOptions: true })
  .configureOutput({ outputError: (text, write) => write(redactSecrets(text)) })
  .exitOverride()

const runCommand = createCommandRunner(program, { path: join(import.meta.dirname, 'engine.js') })
addOpenCommand(program)
addSurveyCommands(program, runCommand)
addSystemCommands(program, runCommand)
addMethodsCommand(program, runCommand)
addLibraryCommands(program, runCommand)
addRunCommands(program, runCommand)
addBurstCommands(program, runCommand)
addStudyCommands(program, runCommand)
addClusterCommand(program, runCommand)
addLearningCommands(program, runCommand)
addEnrollCommand(program, runCommand)
addLabelCommands(program, runCommand)
addModelCommands(program, runCommand)
addReportCommands(program, runCommand)
addWorkspaceCommands(program, runCommand)
addWorkerCommands(program, runCommand)

// A reader such as `head` may close the pipe before the output ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error
})

try {
  await program.parseAsync()
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT_BAD_INPUT
  } else {
    const { kind, message, stack } = serializeError(error)
    console.error(sanitizeTerminalText(`error: ${process.env.WAVESIFT_DEBUG ? (stack ?? message) : message}`))
    process.exitCode = kind === 'input' ? EXIT_BAD_INPUT : 1
  }
}
