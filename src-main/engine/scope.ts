import { Random } from '../common/random.ts'
import { countElements, tf, type HostArray, type HostArrays, type Tensor, type Tensors } from './tf.ts'
import { runSymbolically } from './webgpu/compiler/trace.ts'

export type Initialiser = (random: Random, size: number) => Float32Array

export const createConstantInitialiser =
  (value: number): Initialiser =>
  (_, size) =>
    new Float32Array(size).fill(value)
export const createNormalInitialiser =
  (deviation: number): Initialiser =>
  (random, size) =>
    random.normals(size, deviation)

/** Trained by gradient, or kept by the network itself, as batch norm keeps its running moments. */
export type ParameterKind = 'weight' | 'statistic'

export interface ParameterLookup {
  get(path: string, kind: ParameterKind, shape: number[], initialiser: Initialiser): Tensor
  set(path: string, value: Tensor): void
}

/** A hierarchical parameter namespace. A network declares each parameter where it uses it. */
export class Scope {
  private readonly lookup: ParameterLookup
  readonly training: boolean
  private readonly path: string
  /** Generated frames pass through batch norms of their own, under this suffix. */
  readonly normSuffix: string

  constructor(lookup: ParameterLookup, training: boolean, path = '', normSuffix = '') {
    this.lookup = lookup
    this.training = training
    this.path = path
    this.normSuffix = normSuffix
  }

  child(name: string | number): Scope {
    return new Scope(this.lookup, this.training, `${this.path}${name}/`, this.normSuffix)
  }

  withNormSuffix(suffix: string): Scope {
    return new Scope(this.lookup, this.training, this.path, suffix)
  }

  weight(name: string, shape: number[], initialiser: Initialiser): Tensor {
    return this.lookup.get(this.path + name, 'weight', shape, initialiser)
  }

  statistic(name: string, shape: number[], initialiser: Initialiser): Tensor {
    return this.lookup.get(this.path + name, 'statistic', shape, initialiser)
  }

  update(name: string, value: Tensor): void {
    this.lookup.set(this.path + name, value)
  }
}

/** Runs networks once to discover and initialise their parameters. Those in `start` keep their values. */
export function initialiseParameters(run: (scope: Scope) => void, seed: number, start: HostArrays = {}) {
  const found: Record<ParameterKind, HostArrays> = { weight: {}, statistic: {} }
  const get: ParameterLookup['get'] = (path, kind, shape, initialiser) => {
    found[kind][path] ??= copyIntoResized(
      { shape, values: initialiser(new Random(seed, path), countElements(shape)) },
      start[path],
    )
    return tf.tensor(found[kind][path].values, shape)
  }
  runSymbolically(() => void run(new Scope({ get, set() {} }, true)))
  return found
}

/** A head that gains classes has a larger shape; its old entries keep their row and column indices. */
function copyIntoResized(initialised: HostArray, old: HostArray | undefined): HostArray {
  if (!old) return initialised
  const [width, oldWidth] = [initialised, old].map(({ shape }) => shape.at(-1) ?? 1)
  for (let row = 0; row < old.values.length / oldWidth; row++) {
    initialised.values.set(old.values.subarray(row * oldWidth, (row + 1) * oldWidth), row * width)
  }
  return initialised
}

/** A scope for inference over finished parameters. Tensors in `given` take the place of their values. */
export function createFrozenScope(parameters: HostArrays, given: Tensors = {}): Scope {
  const tensorCache = { ...given }
  const get: ParameterLookup['get'] = (path, _kind, shape) => {
    if (String(parameters[path]?.shape) !== String(shape)) {
      throw new Error(`The model's weights do not fit its network at "${path}".`)
    }
    if (!tensorCache[path] || tensorCache[path].isDisposed)
      tensorCache[path] = tf.tensor(parameters[path].values, shape)
    return tensorCache[path]
  }
  return new Scope({ get, set() {} }, false)
}
