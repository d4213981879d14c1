// usage: npm run -s bench -- [--json] [--only KEY,KEY]
import { fork } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { mean } from '../src-main/common/statistics.ts'
import { PEER_KEYS, measurePeer } from './peer.ts'
import type { Benchmarks, Figures } from './support/figures.ts'

/** Files here that export `benchmarks`. */
const FILES = [
  'engine',
  'precision',
  'startup',
  'commands',
  'formats',
  'window',
  'import',
  'streaming',
  'review',
  'recordings',
  'inspector',
  'survey',
]

const { values } = parseArgs({ options: { json: { type: 'boolean' }, only: { type: 'string' } } })
const groups: { file: string; group: string }[] = []
for (const file of FILES) {
  const { benchmarks }: { benchmarks: Benchmarks } = await import(`./${file}.ts`)
  groups.push(...Object.keys(benchmarks).map((group) => ({ file, group })))
}

/** A key names a group, a figure in a group, or the start of several groups' names. */
const matchesGroup = (key: string, group: string) =>
  `${key}.`.startsWith(`${group}.`) || group.startsWith(`${key}.`)
const all = groups.map(({ group }) => group)
const keys = values.only?.split(',') ?? all
const invalidKey = keys.find((key) => !all.some((group) => matchesGroup(key, group)))
if (invalidKey !== undefined) {
  console.error(`--only must name one of ${all.join(', ')}; got "${invalidKey}".`)
  process.exit(2)
}

// Not the user's own settings, which might send trainings to other machines. WAVESIFT_DEVICE picks a device.
const settings = (process.env.WAVESIFT_CONFIG = mkdtempSync(join(tmpdir(), 'wavesift-')))
process.on('exit', () => rmSync(settings, { recursive: true }))

const figures: Figures = {}
/** In a process of its own, so that its peak memory is its own and its failure loses no other figure. */
async function measureGroup({ file, group }: (typeof groups)[number]): Promise<void> {
  console.error(`Timing ${group}…`)
  const child = fork(join(import.meta.dirname, 'support/runGroup.ts'), [file, group], {
    stdio: ['ignore', 2, 2, 'ipc'],
  })
  child.on('message', (groupFigures: Figures) => {
    for (const [key, value] of Object.entries(groupFigures))
      figures[key === group ? key : `${group}.${key}`] = value
  })
  const [status] = await once(child, 'close')
  if (status === 0) return
  console.error(`${group} failed.`)
  process.exitCode = 1
}

const selected = groups.filter(({ group }) => keys.some((key) => matchesGroup(key, group)))
const compared = selected.filter(({ group }) => PEER_KEYS.includes(group))
// PyTorch runs before and after, so that a drift in the machine's speed falls on both sides.
const before = compared.length > 0 ? measurePeer() : {}
for (const entry of compared) await measureGroup(entry)
const after = Object.keys(before).length > 0 ? measurePeer() : {}
const peer = Object.fromEntries(
  Object.keys(after).map((key) => [key, Math.round(mean([before[key], after[key]]))]),
)
for (const entry of selected) if (!compared.includes(entry)) await measureGroup(entry)

if (values.json) console.log(JSON.stringify({ ...figures, ...peer }, null, 2))
else {
  for (const [key, value] of Object.entries(figures)) {
    const ratios = ['plain', 'tuned'].flatMap((mode) => {
      const other = peer[`pytorch.${mode}.${key}`]
      return other ? [`${(value / other).toFixed(2)}× PyTorch ${mode} (${other})`] : []
    })
    console.log([key.padEnd(56), String(Number(value.toPrecision(5))).padStart(10), ...ratios].join('  '))
  }
}
