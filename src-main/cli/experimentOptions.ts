// Options that `train` and `study` share.
import { Option } from 'commander'
import { PROTOCOLS } from '../../src-preload/contract/types/evaluation.ts'
import { BUDGETS } from '../../src-preload/contract/types/methods.ts'
import { ACCEPTANCE_SPEC } from '../../src-preload/shared/typedNumbers.ts'
import { createNumberParser } from './optionParsers.ts'

export const createBudgetOption = () =>
  new Option('--budget <budget>', 'how long to train').choices(BUDGETS).default('standard')

export const createProtocolOption = () =>
  new Option('--protocol <protocol>', 'how to split and set thresholds (default: held-out)').choices(
    PROTOCOLS,
  )

export const createAcceptanceOption = () =>
  new Option('--acceptance <fraction>', 'δ, the fraction of known frames to accept').argParser(
    createNumberParser(ACCEPTANCE_SPEC),
  )

export const RUN_HELP = 'its id or name'

export const createModelOption = () => new Option('--run <run>', `${RUN_HELP} (default: the starter model)`)

/** Lets an option be given several times. */
export const createRepeatableParser =
  <Value>(parse: (text: string) => Value) =>
  (text: string, previous: Value[] = []) => [...previous, parse(text)]
