import { Repetition } from '../format.ts'
import { corrupt, Fault } from './faults.ts'
import type { ThriftStruct } from './thrift.ts'

/** An element of the schema as the file has it, with the levels that it reaches when it is present. */
export interface SchemaNode {
  readonly element: ThriftStruct
  readonly name: string
  readonly optional: boolean
  readonly repeated: boolean
  readonly definition: number
  readonly repetition: number
  readonly children: readonly SchemaNode[]
  /** Its place among the file's columns; undefined for a group. */
  readonly leafIndex: number | undefined
}

/** Levels are held in a byte each. A list takes two elements, so this leaves room for the deepest Delta type. */
const MAX_DEPTH = 250

/** Rebuilds the tree that the footer lists depth first. */
export function readSchemaTree(elements: readonly ThriftStruct[]): { tree: SchemaNode; leafCount: number } {
  let next = 0
  let leafCount = 0

  function read(depth: number, outerDefinition: number, outerRepetition: number): SchemaNode {
    if (depth > MAX_DEPTH) throw new Fault('LIMIT_EXCEEDED', `its schema nests more than ${MAX_DEPTH} deep`)
    const element = elements[next++] ?? corrupt('the schema ends too soon')
    const kind = depth === 0 ? Repetition.REQUIRED : element.count(3, "a field's repetition")
    if (kind > Repetition.REPEATED) corrupt(`a field's repetition is ${kind}`)
    const repeated = kind === Repetition.REPEATED
    const definition = outerDefinition + Number(kind !== Repetition.REQUIRED)
    const repetition = outerRepetition + Number(repeated)
    const childCount = element.has(5) ? element.count(5, "a group's number of fields") : 0
    const leafIndex = depth > 0 && childCount === 0 && element.has(1) ? leafCount++ : undefined
    const children: SchemaNode[] = []
    while (children.length < childCount) children.push(read(depth + 1, definition, repetition))
    const name = element.text(4) ?? corrupt('a field has no name')
    return {
      element,
      name,
      optional: kind === Repetition.OPTIONAL,
      repeated,
      definition,
      repetition,
      children,
      leafIndex,
    }
  }

  const tree = read(0, 0, 0)
  if (next < elements.length) corrupt('the schema has fields that belong to no group')
  return { tree, leafCount }
}
