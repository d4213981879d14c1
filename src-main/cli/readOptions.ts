import type { Command } from 'commander'
import type { ReadOptions } from '../../src-preload/contract/types/formats.ts'
import { CENTER_FREQUENCY_SPEC, SAMPLE_RATE_SPEC } from '../../src-preload/shared/typedNumbers.ts'
import { createNumberParser, parseIntegerOption, parseNameList } from './optionParsers.ts'

const OPTIONS: Record<keyof ReadOptions, [flag: string, help: string, parse?: (text: string) => unknown]> = {
  samples: ['--samples <name>', 'the array, or the columns as I,Q, that hold the samples'],
  labels: ['--labels <name>', 'the array or column of labels, or none'],
  snrs: ['--snrs <name>', 'the array or column of SNRs, or none'],
  groups: ['--groups <name>', 'the array or column of groups, or none'],
  layout: ['--layout <id>', 'the order of the axes, such as Nx2xL, NxLx2, LxN or NxIQIQ'],
  classNames: ['--class-names <A,B>', 'names for labels that are stored as numbers', parseNameList],
  frameLength: ['--frame-length <samples>', 'cut recordings into frames of this length', parseIntegerOption],
  datatype: ['--datatype <type>', 'of a raw file: cu8, cs8, cs16, cf32 or any SigMF datatype'],
  rate: ['--rate <hz>', 'the sample rate, such as 2.4M', createNumberParser(SAMPLE_RATE_SPEC)],
  center: [
    '--center <hz>',
    'the centre frequency, such as 433.92M',
    createNumberParser(CENTER_FREQUENCY_SPEC),
  ],
  channel: ['--channel <n>', 'the channel to read, from 0; iq pairs two real channels'],
  swapIq: ['--swap-iq', 'exchange I and Q'],
  member: ['--member <name>', 'the file to read within an archive'],
  decimal: ['--decimal <point|comma>', 'the decimal mark of a text file'],
}

/** Adds the options that say how to read a file. */
export function addReadOptions(command: Command): Command {
  for (const [flag, help, parse] of Object.values(OPTIONS)) {
    const option = command.createOption(flag, help).helpGroup('Reading files:')
    command.addOption(parse ? option.argParser(parse) : option)
  }
  return command
}

/** Picks the read options from a command's parsed options. */
export const pickReadOptions = (parsedOptions: object): ReadOptions =>
  Object.fromEntries(Object.entries(parsedOptions).filter(([name]) => name in OPTIONS))
