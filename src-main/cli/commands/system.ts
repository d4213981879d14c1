import { InvalidArgumentError, type Command } from 'commander'
import { DEVICE_CHOICE_PATTERN, type DeviceList } from '../../../src-preload/contract/types/devices.ts'
import type { CommandRunner } from '../commandRunner.ts'
import { sanitizeTerminalText } from '../sanitize.ts'
import { formatTable } from '../table.ts'

const CHOICES = 'auto, cpu, webgpu, cuda or cuda:N'

function parseDeviceChoice(text: string): string {
  if (!DEVICE_CHOICE_PATTERN.test(text)) throw new InvalidArgumentError(`It must be ${CHOICES}.`)
  return text
}

const formatCandidateTable = ({ candidates }: DeviceList) =>
  formatTable([
    ['', 'Id', 'Device', 'Finding'],
    ...candidates.map(({ chosen, id, name, reason }) => [chosen ? '*' : '', id, name, reason]),
  ])

export function addSystemCommands(program: Command, runCommand: CommandRunner): void {
  program.option('--device <id>', `for this command only: ${CHOICES}`, (text) => {
    // Engines inherit it.
    return (process.env.WAVESIFT_DEVICE = parseDeviceChoice(text))
  })

  program
    .command('doctor')
    .description('test every device, and run a compiled training step on the chosen one')
    .action(() =>
      runCommand(async (context) => {
        const list = await (await import('../../services/system/devices.ts')).testDevices(context)
        const selfTestResult = await context.jobs.runInteractive('selfTest', undefined).catch((error) => {
          console.error(sanitizeTerminalText(formatCandidateTable(list)))
          throw error
        })
        const { backend, device, precision, reason, versions, compiled } = selfTestResult
        if (!compiled) process.exitCode = 1
        const summary = formatTable([
          ['Back end', backend],
          ['Device', `${device}, ${precision}`],
          ['Why', reason],
          ['Compiled step', compiled ? 'ran and learned' : 'ran but DID NOT LEARN'],
          ...Object.entries(versions),
        ])
        return { json: { ...selfTestResult, ...list }, text: `${summary}\n\n${formatCandidateTable(list)}` }
      }),
    )

  program
    .command('device')
    .description('list the devices, or choose the one that the window and later commands use')
    .argument('[id]', CHOICES, parseDeviceChoice)
    .action((choice: string | undefined) =>
      runCommand(async (context) => {
        if (choice) await (await import('../../services/system/devices.ts')).chooseDevice(context, choice)
        const list = await context.jobs.runInteractive('devices', { testAgain: false })
        return { json: list, text: `Choice: ${list.choice}\n\n${formatCandidateTable(list)}` }
      }),
    )
}
