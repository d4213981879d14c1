import type { Block } from '../../../src-preload/contract/documents.ts'
import type { Figure } from '../../../src-preload/contract/types/charts.ts'
import type { Exhibit } from '../../../src-preload/contract/types/methods.ts'

/** What a method learned, as figures. */
export function buildDiagnosticBlocks(exhibits: Exhibit[], frameLength: number): Block[] {
  const generated = exhibits.flatMap((exhibit) =>
    exhibit.kind === 'generated-frames' ? plotFramePairs(exhibit, 2 * frameLength) : [],
  )
  const responses = exhibits.filter((exhibit) => exhibit.kind === 'filter-response')
  const blocks = [
    {
      type: 'figures',
      title: 'Generated frames beside real ones',
      note: 'The class-conditional diffusion model learned from the few real frames alone. A generated frame is no copy of the real one beside it.',
      size: 'small',
      figures: generated,
    },
    {
      type: 'figures',
      title: 'Learned filter response',
      note: "The filter's taps depend on the frame. Each curve is the mean response to one class.",
      size: 'medium',
      figures: (responses.at(0)?.gainsDb ?? []).map((_, filter) => plotFilterResponse(responses, filter)),
    },
  ] satisfies Block[]
  return blocks.filter(({ figures }) => figures.length > 0)
}

function plotFramePairs(exhibit: Exhibit & { kind: 'generated-frames' }, width: number): Figure[] {
  return (['waveform', 'constellation'] as const).flatMap((chart) =>
    (['real', 'generated'] as const).map((origin) => ({
      title: `${exhibit.className}, ${origin}`,
      chart,
      data: exhibit[origin].slice(0, width),
    })),
  )
}

function plotFilterResponse(responses: (Exhibit & { kind: 'filter-response' })[], filter: number): Figure {
  const lines = responses.map(({ className, gainsDb }) => ({
    name: className,
    className,
    points: Array.from(gainsDb[filter], (y, bin) => ({ x: bin / gainsDb[filter].length - 0.5, y })),
  }))
  return {
    title: `Filter ${filter + 1}`,
    chart: 'lines',
    data: { x: { name: 'Frequency (cycles/sample)', range: [-0.5, 0.5] }, y: { name: 'Gain (dB)' }, lines },
  }
}
