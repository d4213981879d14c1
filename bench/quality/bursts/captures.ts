// The public off-air and example captures, with what their sources say that they hold.
import { join } from 'node:path'
import { detectBursts } from '../../../src-main/dsp/detection/detect.ts'
import { openFiles } from '../../../src-main/formats/open.ts'
import type { ReadOptions } from '../../../src-preload/contract/types/formats.ts'
import { classifyBoxes } from './scenes.ts'

const CAPTURES: [path: string, holds: string, options?: ReadOptions][] = [
  ['sigmf-sdrminusminus/dmr_call_48k.sigmf-meta', '4FSK'],
  ['rtl_433_tests/gfile001.data', 'OOK', { datatype: 'cu8' }],
  ['urh/ask.complex', 'OOK'],
  ['urh/ook_overshoot.complex16s', 'OOK'],
  ['urh/fsk.complex', '2FSK'],
  ['pysdr/GPS_L1_recording_10ms_4MHz_cf32.iq', 'nothing above the noise', { datatype: 'cf32' }],
  ['sigmf-sdrminusminus/ais_position_pre_cpm_240k.sigmf-meta', '2FSK'],
  ['wav-dumpvdl2/vdl2_model_16b_1050kHz.wav', '8PSK'],
  ['wav-kiwisdr/20171127T104156Z_77500_DF0KL_iq.wav', 'a carrier that dips once a second'],
  ['urh/psk_gen_noisy.complex', 'six symbols of PSK'],
]

export async function printCaptures(modelPath: string, directory: string, scratch: string): Promise<void> {
  console.log('\nCaptures\n\n| File | Holds | Verdicts |')
  for (const [path, expectedContent, options = {}] of CAPTURES) {
    const source = await openFiles([join(directory, path)], { options, scratch, questions: [], report() {} })
    if (source.kind !== 'recording') throw new Error(`${path} is not a recording.`)
    const verdicts = classifyBoxes(
      modelPath,
      source,
      detectBursts(source, {}, () => {}),
    )
    const outcomes = Map.groupBy(verdicts, ({ verdict, label }) => (verdict === 'known' ? label : verdict))
    console.log(
      `| ${path} | ${expectedContent} | ${[...outcomes].map(([name, group]) => `${group.length} ${name}`).join(', ') || 'no burst'} |`,
    )
  }
}
