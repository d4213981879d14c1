import type { Block, Section } from '../../../src-preload/contract/documents.ts'
import type { LogLine } from '../../../src-preload/contract/types/labels.ts'
import { formatCount, formatTime } from '../../../src-preload/shared/format.ts'
import { ACTION_NAMES, formatLabel } from '../../../src-preload/shared/labelText.ts'
import { createQuantity } from '../../formats/documents/cells.ts'
import type { LabelSummary, LabelledClass } from '../labels/summary.ts'

const PLOTTED_EXAMPLE_COUNT = 2

export const buildLabelSection = ({ name, dataset, classes, log }: LabelSummary): Section => ({
  title: `Labels in ${name}`,
  blocks: [
    {
      type: 'table',
      title: 'Labels in use',
      note: dataset ? `Dataset SHA-256: ${dataset.hash}` : undefined,
      columns: [
        'Label',
        'Discovered',
        'Notes',
        ...(dataset ? ['Example frames', 'Frames'] : ['Example bursts', 'Bursts']),
      ],
      rows: classes.map(({ label, discovered, frames, notes, examples }) => [
        formatLabel(label),
        discovered ? 'yes' : 'no',
        notes.join('\n'),
        examples.map(({ frame }) => frame).join(', '),
        createQuantity('count', frames),
      ]),
    },
    ...classes
      .filter(({ discovered }) => discovered)
      .map((one) => buildExampleBlock(one, dataset ? 'Frame' : 'Burst')),
    buildLabelLogTable(log, dataset ? 'Frames' : 'Bursts'),
  ],
})

export const buildLabelLogTable = (log: LogLine[], countColumn: 'Frames' | 'Bursts'): Block => ({
  type: 'table',
  title: 'Label log',
  columns: [
    'Line',
    'When',
    'Who',
    'Action',
    'From',
    'To',
    'Note',
    `First ${countColumn.slice(0, -1).toLowerCase()}`,
    countColumn,
  ],
  rows: log.map(({ createdAt, author, action, from, to, note, frames, firstFrame }, index) => [
    ...[
      String(index + 1),
      formatTime(createdAt),
      author,
      ACTION_NAMES[action],
      formatLabel(from),
      formatLabel(to),
      note,
      `#${firstFrame}`,
    ],
    createQuantity('count', frames),
  ]),
})

const buildExampleBlock = ({ label, frames, examples }: LabelledClass, itemName: string): Block => ({
  type: 'figures',
  title: `Discovered class: ${formatLabel(label)}`,
  note: `Examples from its ${formatCount(frames)} labelled ${itemName.toLowerCase()}s.`,
  size: 'small',
  figures: examples.slice(0, PLOTTED_EXAMPLE_COUNT).flatMap(({ frame, samples }) =>
    (['waveform', 'constellation', 'spectrum', 'frequency'] as const).map((chart) => ({
      title: `${itemName} ${frame}: ${chart}`,
      chart,
      data: samples,
    })),
  ),
})

export const serializeLabelSummary = ({ name, classes, log }: LabelSummary) => ({
  dataset: name,
  classes: classes.map(({ examples, ...labelled }) => ({
    ...labelled,
    examples: examples.map(({ frame, samples }) => ({
      frame,
      i: [...samples.subarray(0, samples.length / 2)],
      q: [...samples.subarray(samples.length / 2)],
    })),
  })),
  log,
})
