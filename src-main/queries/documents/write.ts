import { statSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { dirname, extname, join, resolve } from 'node:path'
import {
  DOCUMENT_FORMATS,
  type Document,
  type DocumentFormat,
} from '../../../src-preload/contract/documents.ts'
import { createChartTheme } from '../../../src-preload/shared/charts/theme.ts'
import { writeFileAtomic } from '../../common/atomicWrite.ts'
import { InputError } from '../../common/errors.ts'
import { renderDocumentCsv } from '../../formats/documents/csv.ts'
import { assertReplaceable } from '../../formats/export/outputPath.ts'
import { withScratchDirectory } from '../../store/files/storage.ts'
import { getClassOrder } from '../../store/library/classOrder.ts'
import type { Workspace } from '../../store/types.ts'
import type { PrintPdf } from './printPdf.ts'

/** Also checks that the directory exists, so that an invalid `path` fails before any long job. */
export function resolveDocumentFormat(path: string): DocumentFormat {
  const format = DOCUMENT_FORMATS.find((name) => extname(path).toLowerCase() === `.${name}`)
  if (!format) throw new InputError(`The name "${path}" must end in .${DOCUMENT_FORMATS.join(', .')}.`)
  const directory = dirname(resolve(path))
  if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError(`The directory ${directory} does not exist.`)
  }
  return format
}

/** The extension picks the format. A JSON file holds `data`. */
export async function writeDocument(
  { workspace, printPdf }: { workspace: Workspace; printPdf: PrintPdf },
  path: string,
  { document, data }: { document: Document; data: unknown },
): Promise<void> {
  const renderPage = async () => {
    const { renderDocumentHtml } = await import('../../formats/documents/html.ts')
    return renderDocumentHtml(document, createChartTheme('light', getClassOrder(workspace)))
  }
  const writers = {
    json: () => `${JSON.stringify(data, null, 2)}\n`,
    csv: () => renderDocumentCsv(document),
    html: renderPage,
    pdf: () =>
      withScratchDirectory(workspace, async (scratch) => {
        const htmlPath = join(scratch, 'page.html')
        await writeFile(htmlPath, await renderPage())
        return printPdf(htmlPath)
      }),
  }
  await writeExport(path, await writers[resolveDocumentFormat(path)]())
}

/** Replaces `path` atomically, unless it holds a recording. */
export async function writeExport(path: string, content: string | NodeJS.ArrayBufferView): Promise<void> {
  assertReplaceable(path)
  await writeFileAtomic(path, (partial) => writeFile(partial, content, { flush: true }))
}
