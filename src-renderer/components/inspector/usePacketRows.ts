import { computed, ref, shallowRef, watch } from 'vue'
import type { Packet } from '../../../src-preload/contract/types/demodulation.ts'
import {
  alignRows,
  findBitPattern,
  formatHex,
  invertBits,
  measurePreamble,
  parseBitPattern,
} from '../../../src-preload/shared/bitPatterns.ts'
import type { InspectorEntry } from './entry.ts'

export const [DECODED_BITS, CHANNEL_BITS] = ['Decoded bits', 'Channel bits']

export interface PacketRow {
  entry: InspectorEntry
  packet: Packet
  name: string
  bits: string
  /** The column of its first bit. */
  offset: number
  preambleLength: number
  /** The indices at which the search pattern starts. */
  matches: number[]
}

/** Inclusive columns of one row. `anchor` may lie on either side of `focus`. */
export interface BitSelection {
  row: number
  anchor: number
  focus: number
}

/** The samples of bit `index` of `bitCount`, which are one reading of `packet`. */
export function getBitSpan(
  packet: Packet,
  reading: string,
  bitCount: number,
  index: number,
): [number, number] {
  const { bitSpans, symbolEdges, channelBits, bits, lineCode } = packet
  const isManchester = lineCode?.endsWith('Manchester') && reading.endsWith('Manchester')
  if (bits !== null && (reading === DECODED_BITS || isManchester)) {
    // A differential reading lacks the first cell.
    const cell = Math.max(0, index + bits.length - bitCount)
    return [bitSpans[2 * cell], bitSpans[2 * cell + 1]]
  }
  const position = (bit: number) => {
    const symbol = ((symbolEdges.length - 1) * bit) / (bits === null ? channelBits.length : bitCount)
    const below = Math.min(Math.floor(symbol), symbolEdges.length - 2)
    return symbolEdges[below] + (symbol - below) * (symbolEdges[below + 1] - symbolEdges[below])
  }
  const first = bits === null ? index + channelBits.length - bitCount : index
  return [position(first), position(first + 1)]
}

function copyText(text: string): void {
  // The session denies the Clipboard API's permission, which the copy event does not need.
  const handleCopy = (event: ClipboardEvent) => {
    event.clipboardData?.setData('text/plain', text)
    event.preventDefault()
  }
  document.addEventListener('copy', handleCopy, { once: true })
  document.execCommand('copy')
}

/** The packets of all open bursts as aligned rows, with the reading, the search and the selection. */
export function usePacketRows(entries: InspectorEntry[]) {
  const packets = computed(() =>
    entries.flatMap((entry) =>
      (entry.result?.packets ?? []).map((packet, index) => ({
        entry,
        packet,
        name: `${entry.reference.number}.${index + 1}`,
      })),
    ),
  )
  const readings = computed(() => [
    ...(packets.value.some(({ packet }) => packet.bits !== null) ? [DECODED_BITS] : []),
    CHANNEL_BITS,
    ...new Set(packets.value.flatMap(({ packet }) => packet.alternatives.map(({ name }) => name))),
  ])
  const chosenReading = ref(DECODED_BITS)
  const reading = computed({
    get: () => (readings.value.includes(chosenReading.value) ? chosenReading.value : readings.value[0]),
    set: (name) => (chosenReading.value = name),
  })
  const [isInverted, isHex, searchText] = [ref(false), ref(false), ref('')]
  const pattern = computed(() => parseBitPattern(searchText.value))

  const alignedRows = computed(() => {
    const shown = packets.value.flatMap((row) => {
      const { bits, channelBits, alternatives } = row.packet
      const text =
        { [DECODED_BITS]: bits ?? channelBits, [CHANNEL_BITS]: channelBits }[reading.value] ??
        alternatives.find(({ name }) => name === reading.value)?.bits
      return text ? { ...row, bits: isInverted.value ? invertBits(text) : text } : []
    })
    const offsets = alignRows(shown.map(({ bits }) => bits))
    return shown.map((row, index) => ({
      ...row,
      offset: offsets[index],
      preambleLength: measurePreamble(row.bits),
    }))
  })
  const rows = computed(() =>
    alignedRows.value.map((row): PacketRow => ({
      ...row,
      matches: pattern.value ? findBitPattern(row.bits, pattern.value) : [],
    })),
  )

  const selection = shallowRef<BitSelection>()
  watch([packets, reading], () => (selection.value = undefined), { flush: 'sync' })
  const selectedBits = computed(() => {
    const row = selection.value && alignedRows.value[selection.value.row]
    if (!row || !selection.value) return undefined
    const { anchor, focus } = selection.value
    const first = Math.max(0, Math.min(anchor, focus) - row.offset)
    const last = Math.min(row.bits.length - 1, Math.max(anchor, focus) - row.offset)
    return first > last ? undefined : { row, first, last, bits: row.bits.slice(first, last + 1) }
  })

  return {
    rows,
    readings,
    reading,
    isInverted,
    isHex,
    searchText,
    pattern,
    selection,
    selectedBits,
    selectedSpan: computed(() => {
      if (!selectedBits.value) return undefined
      const { row, first, last } = selectedBits.value
      const [[start], [, end]] = [first, last].map((index) =>
        getBitSpan(row.packet, reading.value, row.bits.length, index),
      )
      return { entry: row.entry, sampleStart: start, sampleCount: end - start }
    }),
    /** Selects the first match after the selection, and wraps around. */
    selectNextMatch() {
      const matches = rows.value.flatMap(({ matches, offset }, row) =>
        matches.map((index) => ({ row, anchor: offset + index })),
      )
      const { row = -1, anchor = 0 } = selection.value ?? {}
      const next =
        matches.find((match) => match.row > row || (match.row === row && match.anchor > anchor)) ??
        matches.at(0)
      if (next && pattern.value) selection.value = { ...next, focus: next.anchor + pattern.value.length - 1 }
    },
    /** The selection, or else every row, in the notation that is shown. */
    copyBits() {
      const lines = selectedBits.value
        ? [selectedBits.value.bits]
        : rows.value.map(({ bits, offset }) => '0'.repeat(isHex.value ? offset % 4 : 0) + bits)
      copyText(lines.map((bits) => (isHex.value ? formatHex(bits) : bits)).join('\n'))
    },
  }
}
