import type { Command } from 'commander'
import { hostname } from 'node:os'
import { InputError } from '../../common/errors.ts'
import type { CommandOutput, CommandRunner } from '../commandRunner.ts'
import { createNumberParser } from '../optionParsers.ts'
import { sanitizeTerminalText } from '../sanitize.ts'
import { formatTable } from '../table.ts'

interface AddressOptions {
  server?: string
  folder?: string
}

const MIN_LEASE_SECONDS = 3

const loadWorkerSettings = () => import('../../services/workers/settings.ts')

const addAddressOptions = (command: Command) =>
  command
    .option('--server <url>', 'the Redis or Valkey server, as redis://HOST:PORT (default: as last turned on)')
    .option('--folder <dir>', 'the directory that every machine shares (default: as last turned on)')
    .addHelpText(
      'after',
      "\nGive the server's password in $WAVESIFT_QUEUE_PASSWORD, where other users cannot see it.",
    )

const buildAddress = ({ server, folder: directory }: AddressOptions) => ({
  server,
  folder: directory,
  password: process.env.WAVESIFT_QUEUE_PASSWORD,
})

export function addWorkerCommands(program: Command, runCommand: CommandRunner): void {
  addAddressOptions(program.command('worker'))
    .description("train for the lab's other machines, until stopped")
    .option('--name <name>', 'what analysts see it as', hostname())
    .option(
      '--lease <seconds>',
      'heartbeat timeout after which another worker takes over its training',
      createNumberParser({ unit: 's' }),
      30,
    )
    .action(({ name, lease, ...options }: AddressOptions & { name: string; lease: number }) =>
      runCommand(async ({ jobs }) => {
        if (lease < MIN_LEASE_SECONDS)
          throw new InputError(`--lease must be at least ${MIN_LEASE_SECONDS} seconds; got ${lease}.`)
        const abortController = new AbortController()
        for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => abortController.abort())
        const address = (await loadWorkerSettings()).resolveQueueAddress(buildAddress(options))
        const { runWorker } = await import('../../jobs/remote/worker.ts')
        const logLine = (line: string) => console.error(sanitizeTerminalText(line))
        const finished = await runWorker(address, jobs, {
          name,
          leaseSeconds: lease,
          log: logLine,
          signal: abortController.signal,
        })
        return { json: { finished }, text: `Stopped. Trainings finished: ${finished}.` }
      }),
    )

  const workers = program
    .command('workers')
    .description("show whether trainings go to the lab's workers, and list them")
    .action(() => runCommand(buildWorkerStatusOutput))

  addAddressOptions(workers.command('on'))
    .description('send trainings to workers from now on')
    .action((options: AddressOptions) =>
      runCommand(async () => {
        const { enableWorkers } = await loadWorkerSettings()
        await enableWorkers(buildAddress(options))
        return buildWorkerStatusOutput()
      }),
    )

  workers
    .command('off')
    .description('train on this machine from now on')
    .action(() =>
      runCommand(async () => {
        const { disableWorkers } = await loadWorkerSettings()
        disableWorkers()
        return buildWorkerStatusOutput()
      }),
    )
}

async function buildWorkerStatusOutput(): Promise<CommandOutput> {
  const { listConnectedWorkers } = await loadWorkerSettings()
  const { getQueueSettings } = await import('../../queries/queueSettings.ts')
  const { enabled, server, folder: directory } = getQueueSettings()
  const workers = await listConnectedWorkers()
  const rows = workers.map(({ name, device, training, obstacle }) => [
    name,
    device,
    obstacle ?? training ?? 'idle',
  ])
  const list =
    rows.length > 0 ? formatTable([['Worker', 'Device', 'State'], ...rows]) : 'No worker is connected.'
  const text = enabled
    ? `Trainings go to ${server}, through ${directory}.\n\n${list}`
    : 'Workers are off: trainings run on this machine.'
  return { json: { enabled, server, folder: directory, workers }, text }
}
