import { z } from 'zod'

/** Arguments come from the page and are checked. Results come from main, and only their type is declared. */
export interface Call<Args extends z.ZodType = z.ZodType, Result = unknown> {
  args: Args
  result?: [Result]
}

export function defineCall<Shape extends z.ZodRawShape>(shape: Shape) {
  const args = z.strictObject(shape)
  return { returns: <Result = void>(): Call<typeof args, Result> => ({ args }) }
}

export type CallResult<C extends Call> = NonNullable<C['result']>[0]

export const idSchema = z.int().positive()
export const displayNameSchema = z.string().trim().min(1).max(200)

/** A file that the user picked or dropped. Only main knows its path. */
export interface PickedFile {
  token: string
  name: string
}
export const fileTokenSchema = z.uuid()
