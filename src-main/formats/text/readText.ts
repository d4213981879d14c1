import { MIN_READABLE_FRAME_LENGTH } from '../datasets/layout.ts'
import { matchesRoleName } from '../datasets/roles.ts'
import type { FileBytes } from '../io/bytes.ts'
import type { ReadContext, Reader } from '../types.ts'
import { readFrameRows } from './frameRows.ts'
import { detectTextLayout, type Column } from './layout.ts'
import { readSampleRows } from './sampleRows.ts'

/** Delimited text: a recording if a row is one sample, and a dataset if a row is a frame. */
export async function readText(
  file: FileBytes,
  classNames: string[] | undefined,
  context: ReadContext,
): Promise<Reader> {
  const textLayout = await detectTextLayout(file, context)
  const complex = textLayout.columns.some(({ kind }) => kind === 'complex')
  const { labels, snrs, groups } = context.options
  const hasRole = ({ name }: Column) =>
    [labels, snrs, groups].includes(name) ||
    (['labels', 'snrs', 'groups'] as const).some((role) => matchesRoleName(role, name))
  const numeric = textLayout.columns.filter(({ kind }) => kind !== 'text')
  if (numeric.length < (complex ? 1 : 2) * MIN_READABLE_FRAME_LENGTH)
    return readSampleRows(file, textLayout, context)
  return readFrameRows(
    file,
    textLayout,
    numeric.filter((column) => !hasRole(column)),
    classNames,
    context,
  )
}
