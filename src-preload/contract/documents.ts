// A document is what a study or a report says, as plain data. The window, HTML, PDF, CSV and the terminal all show it.
import type { Figure } from './types/charts.ts'

export interface Quantity {
  /** A `position` in time or frequency keeps more digits than a `number`. */
  unit: 'percent' | 'count' | 'seconds' | 'number' | 'position'
  /** A fraction if the unit is percent. Null where it is not defined. */
  value: number | null
  /** The sample standard deviation, where the value is a mean of several. */
  spread?: number
  best?: boolean
}

export type Cell = string | Quantity

interface Titled {
  title: string
  note?: string
}

export type Block =
  | (Titled & { type: 'text'; paragraphs: string[] })
  | (Titled & { type: 'facts'; facts: [name: string, value: Cell][] })
  /** The first `keyColumns` cells of a row, one unless given, say what it is about. */
  | (Titled & { type: 'table'; columns: string[]; rows: Cell[][]; keyColumns?: number })
  | (Titled & { type: 'figures'; size: 'small' | 'medium' | 'large' | 'wide'; figures: Figure[] })

export interface Section {
  title: string
  /** In print: dense tables on pages of their own, or a data sheet of which two fit on a page. */
  layout?: 'page' | 'halfPage'
  blocks: Block[]
}

export interface Document {
  title: string
  subtitle: string
  sections: Section[]
}

export const DOCUMENT_FORMATS = ['html', 'pdf', 'csv', 'json'] as const
export type DocumentFormat = (typeof DOCUMENT_FORMATS)[number]
