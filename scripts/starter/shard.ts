import { writeShard } from './examples.ts'

writeShard(process.argv[2], Number(process.argv[3]))
