/** The self-test network's results on one device. */
export interface SelfTestOutputs {
  outputs: Float32Array
  gradient: Float32Array
}

export interface SelfTestResult extends SelfTestOutputs {
  framesPerSecond: number
}
