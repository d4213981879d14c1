import type { Sensitivity } from '../../../src-preload/contract/types/bursts.ts'

export interface CfarSettings {
  /** An upper bound on the false-alarm probability of one noise tile. */
  falseAlarm: number
  /** The minimum in-band SNR (linear) at any duration, which covers the uncertainty of the noise floor. */
  minExcess: number
}

export const CFAR_SETTINGS: Record<Sensitivity, CfarSettings> = {
  low: { falseAlarm: 1e-14, minExcess: 4 },
  normal: { falseAlarm: 1e-9, minExcess: 0.6 },
  high: { falseAlarm: 1e-7, minExcess: 0.3 },
}
