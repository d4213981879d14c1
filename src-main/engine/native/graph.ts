import type { Attribute } from './binding.ts'

/** One output of a node. */
export interface Edge {
  name: string
  shape: number[]
  dtype: number
}

export interface GraphNode {
  name: string
  op: string
  attributes: Attribute[]
  inputs: Edge[]
  outputs: Edge[]
  /** Nodes that must run first. */
  controlInputs?: string[]
  /** A Const's value. */
  content?: ArrayBufferView
}

export function createGraphNode(
  name: string,
  op: string,
  attributes: Attribute[],
  inputs: Edge[],
  outputs: Omit<Edge, 'name'>[] = [],
): GraphNode {
  const edges = outputs.map(({ shape, dtype }, index) => ({ name: `${name}:${index}`, shape, dtype }))
  return { name, op, attributes, inputs, outputs: edges }
}

export function getProducerName(edge: Edge): string {
  return edge.name.split(':')[0]
}
