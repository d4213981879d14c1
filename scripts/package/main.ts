// `npm run package`: packages the built app for the system that it runs on.
import { build } from 'electron-builder'
import { resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { runMain, root } from '../setup/process.js'
import { requireLinuxPackagers } from '../setup/system.js'
import { config } from './config.ts'
import { createLinuxPackages } from './linux.ts'
import { addPayload } from './payload.ts'

const { values } = parseArgs({
  options: { out: { type: 'string', default: 'dist' }, fast: { type: 'boolean', default: false } },
})

await runMain(async () => {
  requireLinuxPackagers()
  let unpacked = ''
  const installers = await build({
    projectDir: root,
    config: {
      ...config,
      directories: { output: resolve(root, values.out) },
      compression: values.fast ? 'store' : 'normal',
      afterPack(context) {
        unpacked = context.appOutDir
        addPayload(context)
      },
    },
  })
  const artifacts =
    process.platform === 'linux' ? await createLinuxPackages(unpacked, values.fast) : installers
  console.log(artifacts.join('\n'))
  return 0
})
