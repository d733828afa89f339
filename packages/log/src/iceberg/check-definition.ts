import {
  type DataType,
  DeltaError,
  type ErrorFacts,
  type Field,
  FIELD_KEYS,
  formatPath,
  formatType,
  isIntegral,
  mapFields,
  childTypes,
  quote,
  sameType,
} from '@siltlake/core/internal'
import { type Expr, parseExpression } from '@siltlake/expr/internal'
import type { TableLayout } from '../layout.ts'
import { keepsIceberg, storedProperty } from '../protocol/features.ts'
import { supports } from '../protocol/protocol.ts'
import { typeChangesOf } from '../protocol/widening.ts'
import { compatKey, compatVersionsIn, icebergCompat } from './compat.ts'

/** By version of icebergCompat. */
const UNFIT_KINDS: Readonly<Record<number, readonly string[]>> = {
  1: ['void', 'variant', 'array', 'map'],
  2: ['void', 'variant'],
  3: ['void'],
}

/** Refuses a definition that the table's icebergCompat feature forbids. With `replacing`, no old file stays. */
export function checkIcebergDefinition(layout: TableLayout, before: TableLayout | undefined, replacing: boolean): void {
  const [version, earlier] = [icebergCompat(layout), before ? icebergCompat(before) : 0]
  if (earlier === 3 && version < 3 && !replacing) {
    const message = `${compatKey(3)} cannot be turned off; to stop keeping Iceberg metadata, unset delta.universalFormat.enabledFormats`
    throw new DeltaError('INVALID_CONFIG', message, { key: compatKey(3) })
  }
  if (version === 0) {
    if (keepsIceberg(layout.properties) && !(before && keepsIceberg(before.properties)))
      throw new DeltaError('INVALID_CONFIG', `Iceberg metadata needs ${compatKey(2)} or ${compatKey(3)} to be true`)
    return
  }
  const refuse = (fault: string, facts?: ErrorFacts): never => {
    const feature = `icebergCompatV${version}`
    throw new DeltaError('UNSUPPORTED_FEATURE', `A table for Iceberg readers (${feature}) ${fault}`, {
      feature,
      ...facts,
    })
  }
  const fault = propertyFault(layout, version)
  if (fault) refuse(fault)
  mapFields(layout.schema, (field, path) => {
    const column = formatPath(path)
    const wrong = fieldFault(field, column, version)
    return wrong ? refuse(wrong, { column }) : field
  })
  const [was, is] = [before, layout].map((each) =>
    each?.metadata.partitionColumns.map((name) => quote(name)).join(', '),
  )
  if (was && was !== is) refuse(`cannot rename or change its partition columns, which are ${was}`)
}

function propertyFault({ properties, protocol, mapping }: TableLayout, version: number): string | undefined {
  const isOn = (key: string): boolean => storedProperty(properties, key) === 'true'
  const other = compatVersionsIn(properties).find((each) => each !== version)
  if (other) return `cannot have ${compatKey(other)} on as well`
  if (mapping === 'none') return 'needs delta.columnMapping.mode to be name or id'
  if (version === 3) return isOn('delta.enableRowTracking') ? undefined : 'needs delta.enableRowTracking to be true'
  const hasVectors = supports(protocol, 'deletionVectors') && (version === 1 || isOn('delta.enableDeletionVectors'))
  return hasVectors ? `cannot have deletion vectors; they need ${compatKey(3)}` : undefined
}

function fieldFault(field: Field, column: string, version: number): string | undefined {
  const kind = ownKinds(field.type).find((each) => UNFIT_KINDS[version].includes(each))
  if (kind) {
    const hint = kind === 'void' ? 'declare its type' : `that needs ${compatKey(kind === 'variant' ? 3 : 2)}`
    return `cannot have the type ${kind}, as ${column} does; ${hint}`
  }
  const change = typeChangesOf(field).find(({ from, to }) => !isIcebergPromotion(from, to))
  if (change) return `cannot have ${column} change from ${formatType(change.from)} to ${formatType(change.to)}`
  const sql = field.metadata[FIELD_KEYS.default]
  if (version === 3 && typeof sql === 'string' && !isLiteral(parseExpression(sql)))
    return `can only have a literal as a default, and ${column} has ${quote(sql)}`
  return undefined
}

/** The fields of a struct answer for themselves. */
function ownKinds(type: DataType): string[] {
  return type.kind === 'struct' ? [] : [type.kind, ...childTypes(type).flatMap(ownKinds)]
}

function isLiteral(expr: Expr): boolean {
  if (expr.kind === 'call') return expr.name.startsWith('unary ') && isLiteral(expr.args[0])
  return expr.kind === 'literal' || (expr.kind === 'cast' && isLiteral(expr.of))
}

/** Whether Iceberg reads values that are stored as one type into a column of the other. */
export function isIcebergPromotion(from: DataType, to: DataType): boolean {
  if (from.kind === 'decimal' && to.kind === 'decimal') return from.scale === to.scale && from.precision <= to.precision
  if (isIntegral(from) && isIntegral(to)) return from.kind !== 'long' || to.kind === 'long'
  return sameType(from, to) || (from.kind === 'float' && to.kind === 'double')
}
