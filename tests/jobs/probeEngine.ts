import { InputError } from '../../src-main/common/errors.ts'
import { serveJobs } from '../../src-main/jobs/serve.ts'

serveJobs({
  double: (values: Float32Array, report) => {
    report({ stage: 'Doubling', fraction: 0.5 })
    return values.map((value) => 2 * value)
  },
  pid: () => process.pid,
  refuse: () => {
    throw new InputError('Not that.')
  },
  crash: () => process.kill(process.pid, 'SIGKILL'),
  exhaustHeap: () => {
    for (const arrays = []; ;) arrays.push(new Array(1e6).fill(0.5))
  },
  allocateTooMuch: () => new ArrayBuffer(2 ** 50),
  /** Like a native call, it never yields. */
  block: (_, report) => {
    report({ stage: String(process.pid), fraction: 0 })
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)
  },
})
