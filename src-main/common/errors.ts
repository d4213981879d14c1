/** Invalid user input. The message is shown verbatim, with no stack trace. */
export class InputError extends Error {
  override name = 'InputError'
}
