import { type DataType, DeltaError, findField, formatPath, formatType, hasCode } from '@siltlake/core/internal'
import { parseSchema } from '@siltlake/expr/internal'
import { checkShredding, type Shredding } from '@siltlake/variant/internal'
import type { TableLayout } from '../layout.ts'

export const SHREDDING_SCHEMA_KEY = 'silt.variantShredding.schema'

/** Gives the shredding that the table declares for a VARIANT column. Text that cannot be used never blocks a write. */
export function declaredShreddings({ properties }: TableLayout): (column: readonly string[]) => Shredding | undefined {
  const text = properties[SHREDDING_SCHEMA_KEY]
  const inside = (type: DataType | undefined, name: string): DataType | undefined =>
    type?.kind === 'struct' ? findField(type, name)?.type : undefined
  return (column) => {
    try {
      const declared = text ? column.reduce(inside, parseSchema(text)) : undefined
      if (declared) checkShredding(declared)
      return declared?.kind === 'variant' ? undefined : declared
    } catch (error) {
      if (hasCode(error, 'SYNTAX_ERROR') || hasCode(error, 'INVALID_SCHEMA')) return undefined
      throw error
    }
  }
}

/** Refuses a declaration that does not fit the table's columns. */
export function checkDeclaredShredding({ schema }: TableLayout, text: string): void {
  const refuse = (path: readonly string[], reason: string): never => {
    const column = formatPath(path)
    throw new DeltaError('INVALID_CONFIG', `${column} ${reason}`, { key: SHREDDING_SCHEMA_KEY, column })
  }
  const check = (declared: DataType, type: DataType | undefined, path: readonly string[]): void => {
    if (!type) return refuse(path, 'is not a column')
    if (type.kind === 'variant') {
      if (declared.kind === 'variant') refuse(path, 'needs a type to be shredded as; leave it out to have one inferred')
      return checkShredding(declared)
    }
    if (type.kind !== 'struct' || declared.kind !== 'struct')
      return refuse(path, `is ${formatType(type)}, and only a VARIANT outside arrays and maps is shredded`)
    for (const { name, type: inner } of declared.fields) check(inner, findField(type, name)?.type, [...path, name])
  }
  check(parseSchema(text), schema, [])
}
