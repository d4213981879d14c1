// Captures from beyond the ISM bands, and generated ones with a receiver's faults, with what they hold.
import type { ReadOptions } from '../../../src-preload/contract/types/formats.ts'

export interface OffAirCapture {
  path: string
  /** The most frequent verdict. */
  expected: string
  burstCount?: number
  symbolRateHz?: number
  options?: ReadOptions
}

const WIFI = { expected: 'OFDM', symbolRateHz: 250e3, options: { datatype: 'ci16_le', rate: 20e6 } }
const BPSK = { expected: 'BPSK', burstCount: 1, symbolRateHz: 1200 }

export const OFF_AIR_CAPTURES: OffAirCapture[] = [
  { path: 'offair/ao73.wav', ...BPSK },
  { path: 'offair/itasat1.wav', ...BPSK },
  { path: 'offair/delfic3.wav', ...BPSK },
  { path: 'offair/meteor_small.wav', expected: 'QPSK', burstCount: 1, symbolRateHz: 72e3 },
  { path: 'offair/dot11n_6.5mbps.dat', ...WIFI },
  { path: 'offair/dot11n_19.5mbps.dat', ...WIFI },
  {
    path: 'offair/f1815.3_s19.2_bw20_0.08s_hackrf-1.bin',
    expected: 'OFDM',
    burstCount: 1,
    symbolRateHz: 14e3,
    options: { datatype: 'ci8', rate: 19.2e6 },
  },
  {
    path: 'offair/SelfGen_PL6_BW125_CR48_SF11_SW12_DataHello.cs8',
    expected: 'Chirp',
    symbolRateHz: 125e3 / 2048,
    options: { rate: 2e6 },
  },
  { path: 'offair/adsb_offair_2m.sigmf-meta', expected: 'OOK' },
  { path: 'offair/freedv_1600_8k.sigmf-meta', expected: 'unknown', burstCount: 1 },
  { path: 'offair/ft8_20m_busy_12k.sigmf-meta', expected: 'unknown' },
  { path: 'failing/agc_433.92M_250k.cs16', expected: 'OOK', burstCount: 3, symbolRateHz: 5000 },
  { path: 'failing/clip_868.2M_1000k.cu8', expected: '2FSK', burstCount: 3, symbolRateHz: 38_460 },
  { path: 'failing/rolloff_145M_24k.cs16', ...BPSK },
  { path: 'failing/stereo_audio.wav', ...BPSK },
  { path: 'failing/band-edge_433.92M_250k.cu8', expected: '2FSK', burstCount: 1, symbolRateHz: 10e3 },
  { path: 'failing/beside-carrier_433.92M_250k.cs16', expected: '2FSK', burstCount: 2, symbolRateHz: 5000 },
]
