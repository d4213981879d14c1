import { concatFloat32 } from '../common/rows.ts'
import { averageShards, splitIntoShards } from './batchShards.ts'
import { applyGradient, MOMENTS, type Optimiser } from './optimiser.ts'
import type { Step } from './program.ts'
import { Scope, type ParameterKind, type ParameterLookup } from './scope.ts'
import {
  mapValues,
  countElements,
  tf,
  type HostArray,
  type HostArrays,
  type Tensor,
  type Tensors,
} from './tf.ts'

/** One gradient step for one network: the weights whose path starts with `network/`. */
export interface NetworkUpdate {
  network: string
  /** `loss` is minimised; anything else is only reported. */
  evaluate(scope: Scope, batch: Tensors): Tensors & { loss: Tensor }
}

const STATISTICS = 'statistics'

/** Packs many named parameters into a few vectors: one for each network's weights, and one of statistics. */
export class ParameterLayout {
  private readonly vectors: Map<string, [string, HostArray][]>

  constructor(parameters: Record<ParameterKind, HostArrays>) {
    this.vectors = Map.groupBy(Object.entries(parameters.weight), ([path]) => `${path.split('/')[0]}/weights`)
    const statistics = Object.entries(parameters.statistic)
    if (statistics.length > 0) this.vectors.set(STATISTICS, statistics)
  }

  createInitialState(): HostArrays {
    const state: HostArrays = {}
    for (const [key, members] of this.vectors) {
      const values = concatFloat32(members.map(([, member]) => member.values))
      state[key] = { shape: [values.length], values }
      if (key === STATISTICS) continue
      const sibling = (name: string) => key.replace(/weights$/, name)
      for (const moment of MOMENTS)
        state[sibling(moment)] = { ...state[key], values: new Float32Array(values.length) }
      state[sibling('count')] = { shape: [], values: new Float32Array(1) }
    }
    return state
  }

  unpackParameters(state: HostArrays): HostArrays {
    const parameters: HostArrays = {}
    for (const [key, members] of this.vectors) {
      let offset = 0
      for (const [path, { shape }] of members) {
        parameters[path] = {
          shape,
          values: state[key].values.slice(offset, (offset += countElements(shape))),
        }
      }
    }
    return parameters
  }

  /** The updates run in order, each seeing the weights that the one before it left. */
  createStep(updates: NetworkUpdate[], optimisers: Record<string, Optimiser>): Step {
    return (inputs, before) => {
      const state = { ...before }
      let outputs: Tensors = {}
      for (const update of updates) {
        const { network } = update
        const key = (name: string) => `${network}/${name}`
        const { gradient, statistics, reported } = this.differentiate(update, inputs, state)
        const networkState = Object.fromEntries(
          ['weights', 'count', ...MOMENTS].map((name) => [name, state[key(name)]]),
        )
        const decays = concatFloat32(
          this.getMembers(key('weights')).map(([path, { values }]) =>
            values.map(() => +path.endsWith('kernel')),
          ),
        )
        const next = applyGradient(optimisers[network], networkState, gradient, inputs[key('rate')], decays)
        for (const [name, value] of Object.entries(next)) state[key(name)] = value
        if (statistics) state[STATISTICS] = statistics
        outputs = reported
      }
      return {
        outputs,
        state: Object.fromEntries(Object.entries(state).filter(([key, now]) => now !== before[key])),
      }
    }
  }

  private differentiate({ network, evaluate }: NetworkUpdate, inputs: Tensors, state: Tensors) {
    const tensors: Tensors = {}
    for (const [key, members] of this.vectors) {
      const parts = tf.split(
        state[key],
        members.map(([, { values }]) => values.length),
      )
      members.forEach(([path, { shape }], index) => (tensors[path] = parts[index].reshape(shape)))
    }
    // tfjs disposes intermediate tensors once the gradient is computed, so auxiliary outputs are kept explicitly.
    using kept = new DisposableStack()
    const keep = (tensor: Tensor) => kept.adopt(tf.keep(tensor.clone()), tf.dispose)
    const lookup: ParameterLookup = {
      get: (path) => tensors[path],
      set: (path, value) => void (tensors[path] = keep(value)),
    }
    const current = (key: string) => this.getMembers(key).map(([path]) => tensors[path])
    const flat = (parts: Tensor[]) => tf.concat(parts.map((part) => part.reshape([-1])))

    const weights = current(`${network}/weights`)
    const shards = splitIntoShards(inputs).map((batch) => {
      let reported: Tensors = {}
      const loss = () => (reported = mapValues(evaluate(new Scope(lookup, true), batch), keep)).loss
      const { grads } = tf.engine().gradients(loss, weights, undefined, true)
      return {
        ...reported,
        gradient: flat(weights.map((weight, index) => grads[index] ?? tf.zeros(weight.shape))),
      }
    })
    const { gradient, ...reported } = averageShards(shards)
    const statistics = this.vectors.has(STATISTICS) ? flat(current(STATISTICS)) : undefined
    return { gradient, statistics, reported }
  }

  private getMembers(key: string): [string, HostArray][] {
    return this.vectors.get(key) ?? []
  }
}
