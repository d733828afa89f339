import { type DataType, Decimal, DeltaError, isRecord, type Scalar } from '@siltlake/core/internal'
import { paramLiteral, type Params } from '@siltlake/expr/internal'
import type { ValueOf } from './wire/codec.ts'
import { Expression, Relation, type Sql, Type } from './wire/messages.ts'

type Argument = ValueOf<typeof Expression>

/** Parameters as typed values beside the statement, with the types that they have in Siltlake's own SQL. */
export function encodeParams(params: Params | readonly unknown[] = {}): Omit<ValueOf<typeof Sql>, 'query'> {
  if (Array.isArray(params)) return { positional: Array.from(params, (value, at) => argument(`${at + 1}`, value)) }
  if (!isRecord(params))
    throw new DeltaError('INVALID_ARGUMENT', 'params must be an object for :name markers, or an array for ? markers')
  const given = Object.entries(params).filter(([, value]) => value !== undefined)
  return { named: given.map(([key, value]) => ({ key, value: argument(key, value) })) }
}

/**
 * The relation that runs a query. Under Delta's parser, Spark 4.1 binds a query's parameters only if the query comes
 * with references, so it gets one that it does not use.
 */
export function withBinding(relation: Uint8Array): Uint8Array {
  const { sql } = Relation.decode(relation)
  if (!sql?.named && !sql?.positional) return relation
  const unused = { alias: { name: 'siltlake_unused_reference', input: { range: { end: 0, step: 1 } } } }
  return Relation.encode({ withRelations: { root: { sql }, references: [unused] } })
}

function argument(name: string, given: unknown): Argument {
  if (given === undefined)
    throw new DeltaError('INVALID_ARGUMENT', `The parameter ${name} is undefined. For SQL NULL, pass null`)
  const { type, value } = paramLiteral(name, given)
  return expressionOf(type, value, name)
}

function expressionOf(type: DataType, value: Scalar, param: string): Argument {
  if (value === null) return { literal: { null: typeOf(type) } }
  const items = value as readonly Scalar[]
  const inner = (innerType: DataType, item: Scalar): Argument => expressionOf(innerType, item, param)
  const call = (name: string, args: Argument[]): Argument => ({
    call: { name, args: args.map((arg) => Expression.encode(arg)) },
  })
  switch (type.kind) {
    case 'array':
      return call(
        'array',
        items.map((item) => inner(type.elementType, item)),
      )
    case 'map': {
      const entries = value as readonly (readonly Scalar[])[]
      return call(
        'map',
        entries.flatMap(([key, item]) => [inner(type.keyType, key), inner(type.valueType, item)]),
      )
    }
    case 'struct':
      return call(
        'named_struct',
        type.fields.flatMap((f, at) => [{ literal: { string: f.name } }, inner(f.type, items[at])]),
      )
    case 'decimal': {
      const { precision, scale } = type
      return { literal: { decimal: { value: new Decimal(value as bigint, scale).toString(), precision, scale } } }
    }
    case 'variant': {
      const message = `Spark takes no VARIANT parameter. Pass ${param} as JSON text, inside parse_json(…)`
      throw new DeltaError('UNSUPPORTED_FEATURE', message, { feature: 'VARIANT parameters' })
    }
    default:
      return { literal: { [type.kind]: value } }
  }
}

/** A null needs its type, because Spark refuses a parameter whose members it would have to cast. */
function typeOf(type: DataType): ValueOf<typeof Type> {
  const inner = (part: DataType): Uint8Array => Type.encode(typeOf(part))
  switch (type.kind) {
    case 'array':
      return { array: { element: inner(type.elementType), nullable: true } }
    case 'map':
      return { map: { key: inner(type.keyType), value: inner(type.valueType), nullable: true } }
    case 'struct':
      return { struct: { fields: type.fields.map((f) => ({ name: f.name, type: inner(f.type), nullable: true })) } }
    default:
      return { [type.kind]: type }
  }
}
