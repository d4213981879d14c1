// What passes between the engine and the GPU process. Addresses and sizes are in 32-bit words.

export interface Region {
  start: number
  size: number
}

export interface Dispatch {
  label: string
  /** An index into the plan's shaders. */
  shader: number
  /** The third axis counts instances of the shader. */
  workgroups: [number, number, number]
  /** The addresses of each instance's arrays, in groups of four words. */
  bases: Uint32Array
}

/** A compiled step. All of its arrays lie in one buffer. */
export interface Plan {
  wordCount: number
  inputs: Region
  outputs: Region
  state: Region
  constants: { start: number; values: Float32Array }[]
  shaders: string[]
  /** These depend only on constants, and run once. */
  setup: Dispatch[]
  step: Dispatch[]
}

export interface Capabilities {
  /** In one workgroup; a power of two. */
  maxThreads: number
  /** Whether shaders/matrixProduct.ts can run. */
  hasMatrixUnits: boolean
}

export interface Adapter extends Capabilities {
  name: string
  driver: string
  isSoftware: boolean
  hasFloat16: boolean
}

/** Some of a sequence of steps whose outputs are read together. */
export interface Submission {
  /** The input region of each step. */
  inputs: Float32Array
  firstStep: number
  stepCount: number
  totalStepCount: number
}

export interface Counters {
  dispatches: number
  readBacks: number
}

export interface GpuCalls {
  /** The adapter that WebGPU ranks fastest. */
  open(): Adapter | null
  /** Returns the new program's id. */
  load(plan: Plan): number
  submit(program: number, submission: Submission): void
  /** Waits for the submitted steps, and returns the output region of each. */
  readOutputs(program: number): Float32Array
  /** `span` and `start` are relative to the state region. */
  readState(program: number, span: Region): Float32Array
  writeState(program: number, start: number, words: Float32Array): void
  /** Runs steps on the inputs that the GPU holds, and waits for them. */
  repeat(program: number, stepCount: number): void
  /** Runs a step, and returns the microseconds of each dispatch; none if the adapter has no timestamps. */
  profile(program: number): number[]
  /** Since the process started. */
  getCounters(): Counters
  unload(program: number): void
}

/** A request that is `isOneWay` gets no reply. Its failure is the reply to the next that is not. */
export type GpuRequest = { name: keyof GpuCalls; args: unknown[]; isOneWay?: boolean }
/** `hasEnded` says that the process, and every program in it, is gone. */
export type GpuReply = { result: unknown } | { error: string; hasEnded?: boolean }
