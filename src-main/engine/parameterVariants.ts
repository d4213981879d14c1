import type { Program } from './program.ts'
import { createFrozenScope, type Scope } from './scope.ts'
import type { HostArrays, Tensors } from './tf.ts'

/** Sets of parameters for one network. Several are held as a program's state, one at a time; a single set is constant. */
export class ParameterVariants {
  readonly initialState: HostArrays
  private readonly sets: HostArrays[]
  private readonly selected = new WeakMap<Program, number>()

  constructor(sets: HostArrays[]) {
    this.sets = sets
    this.initialState = sets.length > 1 ? sets[0] : {}
    const describeShapes = (set: HostArrays) =>
      String(
        Object.entries(set)
          .map(([path, { shape }]) => [path, shape])
          .sort(),
      )
    if (new Set(sets.map(describeShapes)).size > 1)
      throw new Error(`The model's ${sets.length} sets of weights differ in shape.`)
  }

  createScope(state: Tensors): Scope {
    return createFrozenScope(this.sets[0], state)
  }

  select(program: Program, variant: number): void {
    if ((this.selected.get(program) ?? 0) !== variant) program.writeState(this.sets[variant])
    this.selected.set(program, variant)
  }
}
