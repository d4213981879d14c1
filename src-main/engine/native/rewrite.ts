// Matches small op patterns in a traced graph and replaces them.
import type { Attribute } from './binding.ts'
import { createGraphNode, type Edge, type GraphNode } from './graph.ts'

/** Without an op it matches any edge. One pattern used in two places matches the same edge in both. */
export interface GraphPattern {
  op?: string
  /** The op's first inputs. */
  inputs: GraphPattern[]
}

export const matchAnyEdge = (): GraphPattern => ({ inputs: [] })
export const matchOp = (op: string, ...inputs: GraphPattern[]): GraphPattern => ({ op, inputs })

export interface PatternMatch {
  edge(pattern: GraphPattern): Edge
  /** The node that a pattern with an op matched. */
  node(pattern: GraphPattern): GraphNode
  /** Adds a node and returns its outputs. */
  add(
    op: string,
    attributes: Attribute[],
    inputs: Edge[],
    outputs: Omit<Edge, 'name'>[],
    content?: ArrayBufferView,
  ): Edge[]
}

export interface RewriteRule {
  /** The outputs that the rule replaces. The first is the match root, and each pattern contains the next. */
  replaces: GraphPattern[]
  isApplicable?(match: PatternMatch): boolean
  /** One edge for each of `replaces`. */
  build(match: PatternMatch): Edge[]
}

/** A match is skipped if anything else, such as a gradient, needs one of the values that it would drop. */
export function rewriteGraph(
  nodes: GraphNode[],
  { replaces, isApplicable: fits, build }: RewriteRule,
): GraphNode[] {
  const producers = new Map(nodes.flatMap((node) => node.outputs.map(({ name }) => [name, node] as const)))
  const uses = Map.groupBy(
    nodes.flatMap((user) => user.inputs.map(({ name }) => ({ name, user }))),
    ({ name }) => name,
  )
  const dropped = new Set<GraphNode>()
  const inserted = new Map<GraphNode, GraphNode[]>()
  const renamed = new Map<string, Edge>()

  for (const node of nodes.filter(({ op }) => op === replaces[0].op)) {
    const edges = new Map<GraphPattern, Edge>()
    const matchedNodes = new Set<GraphNode>()
    const bind = (pattern: GraphPattern, edge: Edge): boolean => {
      if (edges.has(pattern)) return edges.get(pattern)?.name === edge.name
      edges.set(pattern, edge)
      const producer = producers.get(edge.name)
      if (!pattern.op) return true
      if (producer?.op !== pattern.op) return false
      if (pattern.op !== 'Const') matchedNodes.add(producer)
      return pattern.inputs.every((input, index) => bind(input, producer.inputs[index]))
    }
    if (!bind(replaces[0], node.outputs[0])) continue

    const added: GraphNode[] = []
    const edge = (pattern: GraphPattern) => edges.get(pattern) as Edge
    const match: PatternMatch = {
      edge,
      node: (pattern) => producers.get(edge(pattern).name) as GraphNode,
      add(op, attributes, inputs, outputs, content) {
        added.push({
          ...createGraphNode(`${node.name}/${added.length}`, op, attributes, inputs, outputs),
          content,
        })
        return added[added.length - 1].outputs
      },
    }
    const replaced = replaces.map((pattern) => edge(pattern).name)
    const isNeeded = ({ outputs: [{ name }] }: GraphNode) =>
      !replaced.includes(name) && uses.get(name)?.some(({ user }) => !matchedNodes.has(user))
    if ([...matchedNodes].some(isNeeded) || fits?.(match) === false) continue

    build(match).forEach((result, index) => renamed.set(replaced[index], result))
    matchedNodes.forEach((old) => dropped.add(old))
    // Insert at the earliest replaced node, to preserve topological order.
    inserted.set(match.node(replaces[replaces.length - 1]), added)
  }

  return nodes
    .flatMap((node) => inserted.get(node) ?? (dropped.has(node) ? [] : [node]))
    .map((node) => ({ ...node, inputs: node.inputs.map((edge) => renamed.get(edge.name) ?? edge) }))
}
