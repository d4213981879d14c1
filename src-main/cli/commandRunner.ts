import type { Command } from 'commander'
import type { EngineScript } from '../jobs/engineProcess.ts'
import { JobQueue } from '../jobs/queue.ts'
import type { Context } from '../queries/context.ts'
import type { Workspace } from '../store/types.ts'
import { closeWorkspace, openWorkspace } from '../store/workspace.ts'
import { createProgressPrinter } from './progress.ts'
import { sanitizeTerminalText } from './sanitize.ts'

export interface CommandOutput {
  /** Printed under --json. */
  json: unknown
  /** Printed otherwise. */
  text: string
}

/** Runs a command's work and prints its result. The workspace opens when `context.workspace` is first read. */
export type CommandRunner = (
  action: (context: Context) => Promise<CommandOutput> | CommandOutput,
) => Promise<void>

export function createCommandRunner(program: Command, engine: EngineScript): CommandRunner {
  return async (action) => {
    const options = program.opts<{ workspace?: string; json?: boolean }>()
    const jobs = new JobQueue(engine, createProgressPrinter())
    let opened: Workspace | undefined
    // Cancelling lets the services remove partial output.
    const interrupt = () => jobs.close()
    process.once('SIGINT', interrupt).once('SIGTERM', interrupt)
    try {
      const { json, text } = await action({
        get workspace() {
          return (opened ??= openWorkspace(options.workspace))
        },
        jobs,
        changed: () => undefined,
      })
      process.stdout.write(`${options.json ? JSON.stringify(json) : sanitizeTerminalText(text)}\n`)
    } finally {
      jobs.close()
      if (opened) closeWorkspace(opened)
    }
  }
}
