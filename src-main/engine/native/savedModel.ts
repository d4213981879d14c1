import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import protobuf from 'protobufjs'
import { AttributeType, getNativeBackend, type Attribute } from './binding.ts'
import type { GraphNode } from './graph.ts'

/** The fields of TensorFlow's messages that a graph without signatures needs. */
const SCHEMA = `syntax = "proto2";
  message SavedModel { optional int64 version = 1; repeated MetaGraph graphs = 2; }
  message MetaGraph { optional MetaInfo info = 1; optional Graph graph = 2; }
  message MetaInfo { repeated string tags = 4; }
  message Graph { repeated Node nodes = 1; optional Versions versions = 4; }
  message Versions { optional int32 producer = 1; }
  message Node { optional string name = 1; optional string op = 2; repeated string inputs = 3; map<string, Value> attributes = 5; }
  message Value {
    optional List list = 1; optional string s = 2; optional int64 i = 3; optional float f = 4; optional bool b = 5;
    optional int32 type = 6; optional Shape shape = 7; optional Tensor tensor = 8;
  }
  message List { repeated int64 i = 3; repeated float f = 4; repeated bool b = 5; }
  message Shape { repeated Dimension dimensions = 2; }
  message Dimension { optional int64 size = 1; }
  message Tensor { optional int32 dtype = 1; optional Shape shape = 2; optional bytes content = 4; }`

/** The GraphDef version of TensorFlow 2.8, the oldest library in use. */
const PRODUCER = 987
const TAG = 'serve'
const FIELD_OF_TYPE = ['s', 'i', 'f', 'b', 'type']

/** Returns the id of a TensorFlow session that holds the graph. */
export function loadGraph(nodes: GraphNode[]): number {
  const graph = { nodes: nodes.map(encodeNode), versions: { producer: PRODUCER } }
  const message = { version: 1, graphs: [{ info: { tags: [TAG] }, graph }] }
  const bytes = protobuf.parse(SCHEMA).root.lookupType('SavedModel').encode(message).finish()
  const directory = mkdtempSync(join(tmpdir(), 'wavesift-graph-'))
  try {
    writeFileSync(join(directory, 'saved_model.pb'), bytes)
    return getNativeBackend().binding.loadSavedModel(directory, TAG)
  } finally {
    rmSync(directory, { recursive: true })
  }
}

function encodeNode({
  name,
  op,
  inputs,
  outputs,
  controlInputs: after = [],
  attributes,
  content,
}: GraphNode) {
  const values = Object.fromEntries(attributes.map((one) => [one.name, encodeAttribute(one)]))
  if (content) {
    const [{ dtype, shape }] = outputs
    const bytes = new Uint8Array(content.buffer, content.byteOffset, content.byteLength)
    values.value = { tensor: { dtype, shape: encodeShape(shape), content: bytes } }
  }
  const sources = [...inputs.map((edge) => edge.name), ...after.map((earlier) => `^${earlier}`)]
  return { name, op, inputs: sources, attributes: values }
}

function encodeAttribute({ type, value }: Attribute): object {
  if (type === AttributeType.shape) return { shape: encodeShape(value as number[]) }
  const field = { [FIELD_OF_TYPE[type]]: value }
  return Array.isArray(value) ? { list: field } : field
}

function encodeShape(shape: number[]) {
  return { dimensions: shape.map((size) => ({ size })) }
}
