import type { Command } from 'commander'
import { spawnSync } from 'node:child_process'
import { resolve } from 'node:path'
import { InputError } from '../../common/errors.ts'
import { getElectronCommand } from '../electronCommand.ts'

export function addOpenCommand(program: Command): void {
  program
    .command('open')
    .description('open the window')
    .argument('[files...]', 'datasets or recordings to open in it')
    .action((files: string[]) => {
      if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY)
        throw new InputError(
          'There is no display to open the window on. Every other command works without one.',
        )
      const { workspace } = program.opts<{ workspace?: string }>()
      const { executable, args, env } = getElectronCommand([
        ...(workspace ? [`--workspace=${workspace}`] : []),
        ...files.map((file) => resolve(file)),
      ])
      const { status, error } = spawnSync(executable, args, { env, stdio: 'inherit' })
      if (error) throw error
      process.exitCode = status ?? 1
    })
}
