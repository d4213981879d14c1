import type { Block } from '../../../src-preload/contract/documents.ts'
import type { Dataset } from '../../../src-preload/contract/types/library.ts'

export const listCaveats = ({ findings }: Dataset) => findings.map(({ message }) => message)

export const buildCaveatBlock = (dataset: Dataset): Block => ({
  type: 'text',
  title: `Caveats of ${dataset.name}`,
  note: dataset.origin && `Source: ${dataset.origin}`,
  paragraphs:
    dataset.findings.length > 0 ? listCaveats(dataset) : ['The audit on import found nothing to note.'],
})
