/** An error serialized as plain data, for IPC. */
export interface Failure {
  /** `input` is an error that the user can correct; `fault` is an internal error. */
  kind: 'input' | 'cancelled' | 'fault'
  message: string
  stack?: string
}
