import { BrowserWindow } from 'electron'
import { randomUUID } from 'node:crypto'
import { basename, dirname } from 'node:path'
import { SANDBOX_WEB_PREFERENCES, hardenSession, ORIGIN } from './security.ts'

const FOOTER = `<div style="width: 100%; text-align: center; font: 8px sans-serif; color: #626c7a">
  <span class="pageNumber"></span> / <span class="totalPages"></span></div>`

/** Prints a self-contained page with JavaScript disabled. `htmlPath` must be alone in a scratch directory. */
export async function printPdf(htmlPath: string): Promise<Uint8Array> {
  // Only an offscreen window can be made where there is no display.
  const window = new BrowserWindow({
    show: false,
    webPreferences: {
      ...SANDBOX_WEB_PREFERENCES,
      offscreen: true,
      javascript: false,
      partition: randomUUID(),
    },
  })
  try {
    hardenSession(window.webContents.session, dirname(htmlPath))
    await window.loadURL(`${ORIGIN}/${basename(htmlPath)}`)
    return await window.webContents.printToPDF({
      preferCSSPageSize: true,
      printBackground: true,
      generateTaggedPDF: true,
      generateDocumentOutline: true,
      displayHeaderFooter: true,
      headerTemplate: '<span></span>',
      footerTemplate: FOOTER,
    })
  } finally {
    window.destroy()
  }
}
