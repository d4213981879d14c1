import { z } from 'zod'

/** Settings carry their own titles and limits, from which the window builds its forms. */
export const setting = {
  number: (title: string, value: number, [low, high]: [number, number], description: string) =>
    z.number().min(low).max(high).default(value).meta({ title, description }),
  integer: (title: string, value: number, [low, high]: [number, number], description: string) =>
    z.int().min(low).max(high).default(value).meta({ title, description }),
  /** Group norm divides the channels into eight. */
  unetWidth: (title: string, value: number) =>
    z
      .int()
      .min(8)
      .max(128)
      .multipleOf(8)
      .default(value)
      .meta({ title, description: 'Channels of the first level, a multiple of 8.' }),
  flag: (title: string, value: boolean, description: string) =>
    z.boolean().default(value).meta({ title, description }),
  /** The first option is the default. */
  choice: <const Options extends readonly [string, ...string[]]>(
    title: string,
    options: Options,
    description: string,
  ) =>
    z
      .enum(options)
      .prefault(options[0] as never)
      .meta({ title, description }),
}

export const NO_SETTINGS = z.strictObject({})
