// Writes a shader as scalar statements. Common subexpressions are shared, which turns neighbouring reads into one vector load.
import type { Evaluator, GraphNode } from '../compiler/graph.ts'
import { Index } from '../compiler/indexExpression.ts'
import { linkFunctions } from './library.ts'

/** An address that a shader gets from its table, so that kernels on different arrays share code and one dispatch. */
export interface Binding {
  node: GraphNode
  /** In groups of four words. */
  offset: number
}

export interface Shader {
  label: string
  code: string
  workgroups: [number, number]
  bindings: Binding[]
}

export interface ShaderContext {
  materialised: Set<GraphNode>
  /** Nodes stored as float16. A shader adds those that it writes so. */
  halves: Set<GraphNode>
  /** Nodes that may be. */
  mayBeHalf(node: GraphNode): boolean
}

/** The width of a vector, in elements. */
export const VECTOR = 4
const MAX_WORKGROUPS = 65535

export const createSequence = (length: number) => Array.from({ length }, (_, index) => index)
export const roundUpToPowerOfTwo = (value: number) => 2 ** Math.ceil(Math.log2(Math.max(1, value)))

export class ShaderBuilder implements Evaluator {
  /** The thread's index in its workgroup. */
  readonly thread: Index
  readonly workgroup: Index
  private readonly context: ShaderContext
  private readonly members: GraphNode[]
  private readonly workgroupCount: number
  private readonly lines: string[] = []
  private readonly declarations: string[] = []
  private readonly bindings: Binding[] = []
  private readonly nodeIds = new Map<GraphNode, number>()
  /** The names of expressions and elements, for each open block. */
  private readonly scopes = [new Map<string, string>()]
  /** Stores wait for the end of their block, because the driver cannot move a load above a store to the same buffer. */
  private stores: string[] = []
  private nameCount = 0

  constructor(context: ShaderContext, members: GraphNode[], threadCount: number, workgroupCount: number) {
    this.context = context
    this.members = members
    this.workgroupCount = workgroupCount
    this.thread = Index.createVariable('thread', threadCount)
    const code =
      workgroupCount > MAX_WORKGROUPS ? `min(id.x+id.y*${MAX_WORKGROUPS}u,${workgroupCount - 1}u)` : 'id.x'
    this.workgroup = this.bindIndex(code, workgroupCount)
  }

  emit(statement: string): void {
    this.lines.push(statement)
  }

  declare(declaration: string): void {
    this.declarations.push(declaration)
  }

  /** `body` is enclosed in braces after `header`, such as `if (…)`. */
  emitBlock(header: string, body: () => void): void {
    const outerStores = this.stores
    this.stores = []
    this.scopes.push(new Map())
    this.emit(`${header}{`)
    body()
    this.lines.push(...this.stores, '}')
    this.scopes.pop()
    this.stores = outerStores
  }

  emitLoop(count: number, body: (iteration: Index) => void): void {
    if (count === 1) return body(new Index())
    const name = this.createName()
    this.emitBlock(`for(var ${name}=0u;${name}<${count}u;${name}++)`, () =>
      body(Index.createVariable(name, count)),
    )
  }

  /** A new name, whatever was computed before: for variables, and for reads of workgroup memory. */
  bindFresh(code: string, keyword: 'let' | 'var' = 'let'): string {
    const name = this.createName()
    this.emit(`${keyword} ${name}=${code};`)
    return name
  }

  bind(code: string): string {
    return this.memoize(code, () => this.bindFresh(code))
  }

  bindIndex(code: string, extent: number): Index {
    return extent > 1 ? Index.createVariable(this.bind(code), extent) : new Index()
  }

  /** Threads beyond an edge repeat the last element's work, and store the same value. */
  clampIndex(index: Index, extent: number): Index {
    return index.maximum < extent ? index : this.bindIndex(`min(${index},${extent - 1}u)`, extent)
  }

  /** Makes `name` the value of an element of a member that is no formula. */
  define(node: GraphNode, index: Index, name: string): void {
    this.scopes[this.scopes.length - 1].set(this.getKey(node, index), name)
  }

  read(node: GraphNode, index: Index): string {
    return this.memoize(this.getKey(node, index), () => {
      const isMember = this.members.includes(node)
      if (node.kind === 'formula' && (isMember || !this.context.materialised.has(node))) {
        const code = node.evaluate(index, this)
        return /^v\d+(\[\d\])?$/.test(code) ? code : this.bind(code)
      }
      if (isMember)
        throw new Error(`A fused ${node.kind} was read at index ${index}, which another thread computes.`)
      return node.kind === 'range' ? this.load(node.inputs[0], node.offset, index) : this.load(node, 0, index)
    })
  }

  /** Stores a member's elements, as one vector if they are four aligned neighbours. */
  write(node: GraphNode, indices: Index[]): void {
    const values = indices.map((index) => this.read(node, index))
    const destination = node.kind === 'formula' ? node.destination : undefined
    const offset = destination?.offset ?? 0
    const base = this.getBase(destination?.node ?? node, Math.floor(offset / VECTOR))
    const targets = indices.map((index) => (destination?.mapIndex(index) ?? index).add(offset % VECTOR))
    const [first] = targets
    const isAligned = first.hasStride(VECTOR) && first.constant % VECTOR === 0
    if (
      targets.length < VECTOR ||
      !isAligned ||
      targets.some((target, lane) => `${target}` !== `${first.add(lane)}`)
    )
      return void this.stores.push(
        ...targets.map((target, lane) => `store(${base}*4u+${target},${values[lane]});`),
      )
    if (!destination && this.context.mayBeHalf(node)) this.context.halves.add(node)
    const call = this.context.halves.has(node) ? `storeHalf4(${base},` : `store4(${base}+`
    this.stores.push(`${call}${first.divide(VECTOR)},vec4f(${values}));`)
  }

  finish(label: string, { directives = '', parameters = '' } = {}): Shader {
    const { bindings, workgroupCount } = this
    const code = [
      directives,
      // Not vec4u: WGSL lets a store to one component of a vector overwrite the others.
      'alias Words=array<u32,4>;',
      '@group(0) @binding(0) var<storage,read_write> memory:array<Words>;',
      '@group(0) @binding(1) var<storage,read> bases:array<u32>;',
      ...this.declarations,
      `@compute @workgroup_size(${this.thread.maximum + 1})`,
      `fn main(@builtin(workgroup_id) id:vec3u,@builtin(local_invocation_index) thread:u32${parameters}){`,
      ...bindings.map((_, slot) => `let base${slot}=bases[id.z*${bindings.length}u+${slot}u];`),
      ...this.lines,
      ...this.stores,
      '}',
    ].join('\n')
    const workgroups: Shader['workgroups'] = [
      Math.min(workgroupCount, MAX_WORKGROUPS),
      Math.ceil(workgroupCount / MAX_WORKGROUPS),
    ]
    return { label, code: linkFunctions(code), workgroups, bindings }
  }

  private load(node: GraphNode, offset: number, index: Index): string {
    if (this.context.halves.has(node)) {
      const position = index.add(offset)
      return `${this.bind(`loadHalf4(${this.getBase(node, 0)},${position.divide(VECTOR)})`)}[${position.modulo(VECTOR)}]`
    }
    const base = this.getBase(node, Math.floor(offset / VECTOR))
    const position = index.add(offset % VECTOR)
    if (!position.hasStride(VECTOR)) return this.bind(`load(${base}*4u+${position})`)
    return `${this.bind(`load4(${base}+${position.divide(VECTOR)})`)}[${position.constant % VECTOR}]`
  }

  private getBase(node: GraphNode, offset: number): string {
    const slot = this.bindings.findIndex((binding) => binding.node === node && binding.offset === offset)
    return `base${slot < 0 ? this.bindings.push({ node, offset }) - 1 : slot}`
  }

  private getKey(node: GraphNode, index: Index): string {
    if (!this.nodeIds.has(node)) this.nodeIds.set(node, this.nodeIds.size)
    return `${this.nodeIds.get(node)}@${index}`
  }

  private memoize(key: string, create: () => string): string {
    const name = this.scopes.findLast((scope) => scope.has(key))?.get(key) ?? create()
    this.scopes[this.scopes.length - 1].set(key, name)
    return name
  }

  private createName(): string {
    return `v${this.nameCount++}`
  }
}
