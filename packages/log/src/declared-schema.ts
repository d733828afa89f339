import {
  childTypes,
  type DataType,
  DeltaError,
  formatPath,
  formatType,
  isNested,
  sameType,
  type StructType,
} from '@siltlake/core/internal'
import { parseSchema } from '@siltlake/expr/internal'

/** Reads the `schema` option of a handle or a write. */
export function schemaOption(given: StructType | string | undefined): StructType | undefined {
  if (typeof given === 'string') return parseSchema(given)
  if (given === undefined || given === null) return undefined
  if (given.kind === 'struct' && Array.isArray(given.fields) && given.fields.every((f) => f?.type && f.metadata))
    return given
  const message = "schema must be SQL DDL such as 'id BIGINT, name STRING', or a schema that Siltlake built or read"
  throw new DeltaError('INVALID_SCHEMA', message)
}

/**
 * Checks that a table's rows are what a declared schema says. The table may have more columns, so that a program keeps
 * working after another one has added some.
 */
export function checkDeclaredSchema(declared: StructType, actual: StructType, table: string): void {
  function fail(path: readonly string[], fault: string): never {
    const column = formatPath(path)
    throw new DeltaError('SCHEMA_MISMATCH', `The declared schema does not fit ${table}: ${column} ${fault}`, {
      table,
      column,
    })
  }

  function check(expected: DataType, found: DataType, path: readonly string[]): void {
    if (expected.kind === 'struct' && found.kind === 'struct') {
      for (const { name, type, nullable } of expected.fields) {
        const other = found.fields.find((f) => f.name === name) ?? fail([...path, name], 'is not in the table')
        if (!nullable && other.nullable) fail([...path, name], 'is declared NOT NULL, but is nullable in the table')
        check(type, other.type, [...path, name])
      }
    } else if (expected.kind === found.kind && isNested(expected)) {
      childTypes(expected).forEach((child, index) => check(child, childTypes(found)[index], path))
    } else if (!sameType(expected, found)) {
      fail(path, `is declared ${formatType(expected)}, but is ${formatType(found)} in the table`)
    }
  }

  check(declared, actual, [])
}
