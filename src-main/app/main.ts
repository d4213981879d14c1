import { app, dialog } from 'electron'
import { writeFile } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { runApplication } from './application.ts'
import { logFailure } from './errorHandling.ts'
import { printPdf } from './printPdf.ts'
import { hardenApp } from './security.ts'

// Chromium's own switches pass through here too.
const { values, positionals } = parseArgs({
  args: process.argv.slice(1),
  options: { workspace: { type: 'string' }, print: { type: 'string' } },
  strict: false,
})
const pageToPrint = values.print?.toString()

async function printForCommandLine(page: string): Promise<void> {
  await app.whenReady()
  await writeFile(`${page}.pdf`, await printPdf(page))
}

const showWindow = () =>
  runApplication(join(import.meta.dirname, '..'), {
    workspace: values.workspace?.toString() || process.env.WAVESIFT_WORKSPACE,
    // In a checkout, Electron's first argument is the app itself.
    files: positionals.slice(process.defaultApp ? 1 : 0).map((path) => resolve(path)),
  })

hardenApp()
// The app exits below, once pending tasks have finished.
app.on('window-all-closed', () => undefined)
app.on('will-quit', (event) => event.preventDefault())
const mainTask = pageToPrint ? printForCommandLine(pageToPrint) : showWindow()
mainTask.then(
  () => app.exit(),
  (error) => {
    const { message } = logFailure(error)
    if (pageToPrint) console.error(message)
    else dialog.showErrorBox('Wavesift cannot start', message)
    app.exit(1)
  },
)
