import { DeltaError, field, type Field, findField, structType, type StructType } from '@siltlake/core/internal'
import {
  bindSelect,
  type Bound,
  columnRef,
  type NamedExpr,
  type Params,
  parseSelectList,
  referencedPaths,
} from '@siltlake/expr/internal'
import { ROW_ID_COLUMN_KEY, ROW_VERSION_COLUMN_KEY, type TableLayout, tracksRows } from '@siltlake/log/internal'
import { VariantPaths } from './variant-paths.ts'

export interface QuerySpec {
  /** Every column when absent. */
  readonly select?: readonly NamedExpr[]
  readonly predicate?: Bound
  /** Adds the table's `rowTrackingFields` after the selected columns, with each row's stable id and version. */
  readonly rowIds?: boolean
}

/** What to read from each file, and what to make of it. */
export interface Query {
  readonly layout: TableLayout
  /** As `output`, it is over rows of `dataSchema`, where a VARIANT may stand as some of its parts. */
  readonly predicate?: Bound
  /** Skips row groups in place of `predicate`, and filters no row. It may use only columns that are read. */
  readonly pruneBy?: Bound
  readonly output: readonly Bound[]
  readonly outputSchema: StructType
  /** The parts of the data columns that are needed, by the names that users see. */
  readonly dataSchema: StructType
  /** The same, as files name them. */
  readonly fileSchema: StructType
  readonly partitionFields: readonly Field[]
  /** The top-level columns that `output` uses. */
  readonly keep: readonly string[]
  readonly rowIds: boolean
}

/** The hidden columns in which rewritten rows keep their ids and versions; none if the table does not track rows. */
export function rowTrackingFields({ protocol, properties }: TableLayout): Field[] {
  const names = [properties[ROW_ID_COLUMN_KEY], properties[ROW_VERSION_COLUMN_KEY]]
  return tracksRows(protocol, properties) && names.every(Boolean)
    ? names.map((name) => field(name, { kind: 'long' }))
    : []
}

export function allColumns(schema: StructType): NamedExpr[] {
  return schema.fields.map(({ name }) => ({ name, expr: columnRef(schema, [name]) }))
}

/** Binds the `columns` option. In a list, a column's own name wins over what it would mean as SQL. */
export function bindColumns(columns: readonly string[] | string, schema: StructType, params?: Params): NamedExpr[] {
  const bindText = (sql: string): NamedExpr[] => bindSelect(parseSelectList(sql), schema, { params })
  if (typeof columns === 'string') return bindText(columns)
  if (!Array.isArray(columns) || columns.some((name) => typeof name !== 'string')) {
    throw new DeltaError('INVALID_ARGUMENT', 'columns must be an array of names, or a select list as one string')
  }
  return columns.flatMap((name: string) => {
    const found = findField(schema, name)
    return found ? [{ name: found.name, expr: columnRef(schema, [found.name]) }] : bindText(name)
  })
}

export function planQuery(
  layout: TableLayout,
  { select = allColumns(layout.schema), predicate, rowIds }: QuerySpec,
): Query {
  const hidden = rowIds ? rowTrackingFields(layout) : []
  const named = [...select, ...allColumns(structType(hidden))]
  const outputPaths = named.flatMap(({ expr }) => referencedPaths(expr))
  const paths = [...outputPaths, ...(predicate ? referencedPaths(predicate) : [])]
  const data = prune(layout.dataSchema, paths)
  const output = named.map(({ expr }) => expr)
  const variants = new VariantPaths(predicate ? [...output, predicate] : output)
  return {
    layout,
    predicate: predicate && variants.rewrite(predicate),
    pruneBy: predicate,
    output: output.map((expr) => variants.rewrite(expr)),
    outputSchema: structType(named.map(({ name, expr }) => field(name, expr.type, expr.nullable))),
    dataSchema: structType([...variants.schema(data, data).fields, ...hidden]),
    fileSchema: structType([...variants.schema(layout.toPhysical(data), data).fields, ...hidden]),
    partitionFields: layout.partitionFields.filter(({ name }) => paths.some(([first]) => first === name)),
    keep: [...new Set(outputPaths.map(([name]) => name))],
    rowIds: hidden.length > 0,
  }
}

/** The fields that some path leads to or through. */
function prune(struct: StructType, paths: readonly (readonly string[])[]): StructType {
  const fields = struct.fields.flatMap((member) => {
    const rests = paths.filter(([name]) => name === member.name).map((path) => path.slice(1))
    if (rests.length === 0) return []
    const whole = member.type.kind !== 'struct' || rests.some((rest) => rest.length === 0)
    return [whole ? member : { ...member, type: prune(member.type as StructType, rests) }]
  })
  return structType(fields)
}
