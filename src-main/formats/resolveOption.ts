import type { Question } from '../../src-preload/contract/types/formats.ts'
import { InputError } from '../common/errors.ts'
import { AmbiguousInput, formatOptionFlag, type ReadContext } from './types.ts'

export const NONE = 'none'

interface OptionRequest extends Omit<Question, 'value'> {
  /** The value that the file determines, if it is unambiguous. */
  clear: string | undefined
  /** Why the value is ambiguous. */
  doubt: string
}

/** With several files, the first file's question is kept until a later one is unresolved. */
export function recordQuestion({ questions }: ReadContext, question: Question): void {
  const index = questions.findIndex(({ option }) => option === question.option)
  if (index < 0) questions.push(question)
  else if (question.value === null) questions[index] = question
}

/** Returns the user's option, else the unambiguous value; otherwise throws AmbiguousInput. */
export function resolveOption(context: ReadContext, { clear, doubt, ...template }: OptionRequest): string {
  const given = context.options[template.option]
  const question = { ...template, value: given === undefined ? (clear ?? null) : String(given) }
  recordQuestion(context, question)
  if (question.value === null) throw new AmbiguousInput(doubt, question)
  const values = template.choices.map(({ value }) => value)
  if (!values.includes(question.value)) {
    throw new InputError(
      `${formatOptionFlag(template.option)} ${question.value} does not fit. It can be ${values.join(', ')}.`,
    )
  }
  return question.value
}

export const getSingleItem = <T>(items: T[]): T | undefined => (items.length === 1 ? items[0] : undefined)
