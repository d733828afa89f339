import {
  type ColumnSpecs,
  FIELD_KEYS,
  findField,
  isRecord,
  type JsonObject,
  mapFields,
  schema as declareSchema,
  type StructType,
} from '@siltlake/core/internal'
import { parseSchema } from '@siltlake/expr/internal'
import type { ChangeOptions, ChangeResult, TableRef } from '@siltlake/log'
import type { TableTransaction } from '@siltlake/log/internal'
import { checkArgument, checkChangeOptions } from './alteration.ts'
import { keepingLengths, withLengths } from './char-types.ts'
import {
  type ColumnName,
  type ColumnPosition,
  describeColumn,
  findTarget,
  insertFields,
  refuse,
} from './column-path.ts'
import { alterWithRowIds } from './row-tracking.ts'

export interface AddColumnsOptions extends ChangeOptions {
  /** The struct that gets the columns, as fields. */
  readonly parent?: ColumnName
  /** Where the columns go; last, unless given. */
  readonly position?: ColumnPosition
}

const UNMET_BY_NULLS = [
  [
    FIELD_KEYS.default,
    'have a default, as the rows that exist would not get it; add it, then set the default with alterColumn',
  ],
  [FIELD_KEYS.generatedAs, 'be generated, as the rows that exist would be null in it'],
  [FIELD_KEYS.identityStart, 'be an identity column, as the rows that exist would be null in it'],
  [FIELD_KEYS.invariant, 'have an invariant; add it, then use addConstraint'],
]

/**
 * Adds columns, which are null in the rows that exist.
 *
 * @param columns SQL such as `note STRING, price DECIMAL(10, 2)`, an object of names and types, or a schema.
 */
export async function addColumns(
  table: TableRef,
  columns: string | ColumnSpecs | StructType,
  options: AddColumnsOptions = {},
): Promise<ChangeResult> {
  checkChangeOptions('addColumns', options, 'parent', 'position')
  return addColumnsAt(
    table,
    [{ columns: toStruct(columns), parent: options.parent, position: options.position }],
    options,
  )
}

export interface Addition extends Pick<AddColumnsOptions, 'parent' | 'position'> {
  readonly columns: StructType
}

/** Adds columns in several places, in one commit. */
export function addColumnsAt(
  table: TableRef,
  additions: readonly Addition[],
  options: ChangeOptions,
): Promise<ChangeResult> {
  // A VARIANT column moves a table with Iceberg metadata to format 3, which tracks rows.
  return alterWithRowIds(table, options, (txn) => ({
    operation: 'ADD COLUMNS',
    parameters: { columns: additions.flatMap((addition) => add(txn, addition)) },
  }))
}

/** Gives the new columns as the history tells them. */
export function add(txn: TableTransaction, addition: Addition): JsonObject[] {
  const { position } = addition
  const parent = addition.parent === undefined ? undefined : findTarget(txn.layout.schema, addition.parent)
  const [path, siblings] = [parent?.path ?? [], parent?.type ?? txn.layout.schema]
  const { fields } = asNewColumns(withLengths(addition.columns), path)
  const taken = fields.find(({ name }) => siblings.kind === 'struct' && findField(siblings, name))
  if (taken) refuse([...path, taken.name], 'exists already')
  txn.updateMetadata({
    schema: keepingLengths(txn.layout.schema, (schema) => insertFields(schema, path, fields, position)),
  })
  return fields.map(({ name }, i) =>
    describeColumn(txn.layout.schema, [...path, name], position && i > 0 ? { after: fields[i - 1].name } : position),
  )
}

function toStruct(columns: string | ColumnSpecs | StructType): StructType {
  if (typeof columns === 'string') return parseSchema(columns)
  checkArgument(isRecord(columns), 'The columns must be SQL text, an object of names and types, or a schema')
  return isStruct(columns) ? columns : declareSchema(columns)
}

function isStruct(columns: ColumnSpecs | StructType): columns is StructType {
  return columns.kind === 'struct' && Array.isArray(columns.fields)
}

/** Checks that null is a valid value of each field, at any depth, and strips what they carry from another table. */
export function asNewColumns(struct: StructType, parents: readonly string[]): StructType {
  return mapFields(
    struct,
    (f, path) => {
      checkArgument(f.name !== '', 'A column needs a name')
      if (!f.nullable) refuse(path, 'is new, so it cannot be NOT NULL; add it, fill it, then use alterColumn')
      for (const [key, what] of UNMET_BY_NULLS) if (key in f.metadata) refuse(path, `is new, so it cannot ${what}`)
      // With the id and physical name of a dropped column, the field would show that column's data.
      const own = Object.entries(f.metadata).filter(
        ([key]) => !key.startsWith('delta.') && key !== FIELD_KEYS.parquetId,
      )
      return { ...f, metadata: Object.fromEntries(own) }
    },
    parents,
  )
}
