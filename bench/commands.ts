// Every command that computes, from its start to its exit, with the memory of its processes.
import { join } from 'node:path'
import { withTemporaryDirectory } from '../src-main/formats/io/temporary.ts'
import { NAMED_METHODS } from '../src-main/methods/recipes/namedMethods.ts'
import type { GeneratorSettings } from '../src-preload/contract/types/generator.ts'
import { CommandLine } from './support/command.ts'
import { flattenFigures, type Benchmarks, type Figures } from './support/figures.ts'
import { SIZES, UNKNOWN, writeDataset } from './support/inputs.ts'

const TRAINING = ['--dataset', 'data', '--unknown', UNKNOWN.join(), '--budget', 'smoke']
const TEACHING_FRAMES = 600

/** The full analyst workflow with the default method. */
const benchmarkWorkflow = (size: GeneratorSettings) => () =>
  withTemporaryDirectory(async (directory) => {
    const cli = new CommandLine(directory)
    const resolvePath = (name: string) => join(directory, name)
    await writeDataset(resolvePath('data.npz'), size)
    await writeDataset(resolvePath('lesson.npz'), {
      ...size,
      classes: UNKNOWN,
      frames: TEACHING_FRAMES,
      seed: size.seed + 1,
    })
    const { classes, frames, frameLength } = size
    const commands = {
      generate: [
        'generate',
        '--name',
        'made',
        '--classes',
        classes.join(),
        '--frames',
        frames,
        '--frame-length',
        frameLength,
      ],
      import: ['import', resolvePath('data.npz'), '--name', 'data'],
      estimate: ['train', ...TRAINING, '--estimate'],
      train: ['train', ...TRAINING],
      classify: ['classify', resolvePath('data.npz'), '--run', 1],
      cluster: ['cluster', resolvePath('data.npz'), '--run', 1],
      learnInstant: ['learn', resolvePath('lesson.npz'), '--run', 1, '--mode', 'instant'],
      learnReplay: ['learn', resolvePath('lesson.npz'), '--run', 1, '--mode', 'replay'],
      ...Object.fromEntries(
        ['html', 'pdf', 'csv', 'json'].map((format) => [
          `report.${format}`,
          ['report', 1, '--out', resolvePath(`report.${format}`)],
        ]),
      ),
      exportModel: ['export-model', 1, '--out', resolvePath('run.model')],
      importModel: ['import-model', resolvePath('run.model')],
      backup: ['backup', '--out', resolvePath('all.wavesift-backup')],
      check: ['check'],
    }
    return flattenFigures(
      Object.fromEntries(Object.entries(commands).map(([name, args]) => [name, cli.cost(...args)])),
    )
  })

/** Each method at the smoke budget in a workspace of its own, so that no cached network is reused. */
const methods = () =>
  withTemporaryDirectory(async (directory) => {
    const path = join(directory, 'data.npz')
    await writeDataset(path, SIZES.small)
    const costs: Record<string, Figures> = {}
    for (const { id } of NAMED_METHODS) {
      const cli = new CommandLine(directory)
      cli.run(['import', path, '--name', 'data'])
      costs[`${id}.train`] = cli.cost('train', ...TRAINING, '--method', id)
      costs[`${id}.classify`] = cli.cost('classify', path, '--run', 1)
    }
    return flattenFigures(costs)
  })

export const benchmarks: Benchmarks = {
  'commands.small': benchmarkWorkflow(SIZES.small),
  'commands.large': benchmarkWorkflow(SIZES.large),
  methods,
}
