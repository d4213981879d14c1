export type Precision = 'float32' | 'bfloat16' | 'float16'

export interface Device {
  /** `javascript` is the CPU where libtensorflow is missing. */
  backend: 'tensorflow' | 'webgpu' | 'javascript'
  /** Such as "CPU: AMD EPYC, 2 threads". */
  device: string
  /** Of convolutions in denoising and, unless `float16`, in training. Weights, losses and encoders' scores are always float32. */
  precision: Precision
  /** Why this device was selected, plus any notices for the job, such as a reduced batch size. */
  reason: string
  versions: Record<string, string>
}

/** Valid device selections. `cuda` alone is the first NVIDIA GPU. */
export const DEVICE_CHOICE_PATTERN = /^(auto|cpu|webgpu|cuda(:\d+)?)$/

export const CANDIDATE_STATES = ['passed', 'untested', 'failed', 'software', 'absent'] as const

/** A device type that the engine supports, with its state on this machine. */
export interface DeviceCandidate {
  /** `cpu`, `webgpu`, or `cuda:0` and so on. */
  id: string
  name: string
  /** The CPU stays `untested` when there is no GPU to compare it with. */
  state: (typeof CANDIDATE_STATES)[number]
  /** Training throughput of the self-test network, if the device passed. */
  framesPerSecond: number | null
  /** Why it cannot be chosen, if it cannot. */
  fault: string | null
}

export interface DeviceList {
  /** `auto`, or a candidate's id. */
  choice: string
  /** The id that `auto` stands for. */
  automatic: string
  testedAt: string
  candidates: (DeviceCandidate & { chosen: boolean; reason: string })[]
}
