// Runs one group for main.ts, and sends it the figures.
import type { Benchmarks } from './figures.ts'

const [file, group] = process.argv.slice(2)
const { benchmarks }: { benchmarks: Benchmarks } = await import(`../${file}.ts`)
process.send?.(await benchmarks[group](), () => process.exit())
