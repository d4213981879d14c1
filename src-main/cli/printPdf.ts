import { execFile } from 'node:child_process'
import { readFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { getElectronCommand } from './electronCommand.ts'

/** Prints a page from a scratch directory with headless Electron. Needs no display. */
export async function printPdf(htmlPath: string): Promise<Uint8Array> {
  const { executable, args, env } = getElectronCommand([
    `--print=${htmlPath}`,
    `--user-data-dir=${join(dirname(htmlPath), 'profile')}`,
    '--ozone-platform=headless',
    '--disable-gpu',
  ])
  await promisify(execFile)(executable, args, { env })
  return readFile(`${htmlPath}.pdf`)
}
