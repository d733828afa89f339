// Which files DuckDB reads as Spark would, and the SQL that gives their columns the table's shape.
import {
  childTypes,
  type DataType,
  isFloating,
  isNumeric,
  isTimestamp,
  sameType,
  type StructType,
} from '@siltlake/core/internal'
import type { FileField, ParquetFile, ReadPlan } from '@siltlake/parquet-io/internal'
import { castSql, fromMicros, memberNames, quoteName, quoteText } from '../duck/types.ts'

type ColumnPlan = ReadPlan['columns'][number]
type LeafPlan = ReadPlan['leaves'][number]

/** LZO and Hadoop's LZ4, as `CompressionCodec` numbers them. */
const FOREIGN_CODECS = [3, 5]
/** DuckDB's virtual columns, which a file's own would hide. */
const VIRTUAL = /^file_(?:row_number|index)$/i

/** SQL for each of the plan's columns, named as in `schema`. Undefined if the file needs Siltlake's own reader. */
export function directColumns(file: ParquetFile, plan: ReadPlan, schema: StructType): string[] | undefined {
  const { root, rowGroups, createdBy } = file
  if (!isReadable(root) || root.children.some(({ name }) => VIRTUAL.test(name))) return undefined
  for (const { index, stored } of plan.leaves) {
    // This writer's statistics of decimals are wrong, and DuckDB trusts them.
    if (stored.own?.kind === 'decimal' && createdBy.startsWith('hyparquet')) return undefined
    if (rowGroups.some(({ chunks }) => FOREIGN_CODECS.includes(chunks[index].struct(3)?.number(4) ?? 0)))
      return undefined
  }
  return memberSql(plan.columns, schema, root.children, quoteName, 0)
}

/** Equal for files that DuckDB can read as one list. Otherwise it would cast all to the types of the first. */
export function shapeOf(stored: FileField): string {
  if (stored.kind === 'leaf') return JSON.stringify([stored.name, stored.type.own, stored.type.form])
  return `${JSON.stringify(stored.name)}${stored.kind}(${stored.children.map(shapeOf).join()})`
}

/** DuckDB interprets the whole schema, and readers differ on the legacy layouts of lists. */
function isReadable(stored: FileField): boolean {
  if (stored.kind === 'leaf') return stored.type.own !== undefined
  const names = stored.children.map(({ name }) => name.toLowerCase())
  if (names.length === 0 || new Set(names).size < names.length || names.some((name) => !name || name.includes('\0')))
    return false
  if (stored.kind === 'array' && (!['element', 'item'].includes(names[0]) || names[0] === stored.name)) return false
  return (stored.kind !== 'map' || names.join() === 'key,value') && stored.children.every(isReadable)
}

function memberSql(
  plans: readonly ColumnPlan[],
  parent: DataType,
  stored: readonly FileField[],
  access: (name: string) => string,
  depth: number,
): string[] | undefined {
  const types = childTypes(parent)
  const members = plans.map((plan, at) => {
    const index = leafIndex(plan)
    const source = stored.find((candidate) => holds(candidate, index))
    if (plan.kind === 'null') return castSql('NULL', types[at])
    return source && columnSql(plan, types[at], source, access(source.name), depth)
  })
  return members.every((sql) => sql !== undefined) ? members : undefined
}

function leafIndex(plan: ColumnPlan): number | undefined {
  if (plan.kind !== 'group') return plan.kind === 'leaf' ? plan.index : undefined
  return plan.guide?.index ?? plan.children.map(leafIndex).find((index) => index !== undefined)
}

function holds(stored: FileField, index: number | undefined): boolean {
  return stored.kind === 'leaf' ? stored.index === index : stored.children.some((child) => holds(child, index))
}

/** Gives `sql` itself where the stored column needs no change. */
function columnSql(
  plan: ColumnPlan,
  type: DataType,
  stored: FileField,
  sql: string,
  depth: number,
): string | undefined {
  if (plan.kind === 'leaf') return leafSql(plan, sql)
  if (plan.kind !== 'group' || stored.kind !== type.kind) return undefined
  const item = `item${depth}`
  const { children } = stored as Exclude<FileField, { kind: 'leaf' }>
  if (stored.kind === 'struct' && stored.isVariant) return undefined
  const access = (name: string): string =>
    stored.kind === 'array' ? item : `struct_extract(${stored.kind === 'map' ? item : sql}, ${quoteText(name)})`
  const members = memberSql(plan.children, type, children, access, depth + 1)
  if (!members?.length) return undefined
  const names = stored.kind === 'struct' ? memberNames(type) : children.map(({ name }) => name)
  const same = (name: string, at: number): boolean => name === names[at] && members[at] === access(name)
  if (children.length === members.length && children.every(({ name }, at) => same(name, at))) return sql
  if (stored.kind === 'array') return `list_transform(${sql}, lambda ${item}: ${members[0]})`
  const packed = `struct_pack(${members.map((member, at) => `${quoteName(names[at])} := ${member}`).join(', ')})`
  if (stored.kind === 'map') return `map_from_entries(list_transform(map_entries(${sql}), lambda ${item}: ${packed}))`
  return `CASE WHEN ${sql} IS NOT NULL THEN ${packed} END`
}

function leafSql({ stored: { own, form, physical }, type, julian }: LeafPlan, sql: string): string | undefined {
  if (!own || julian) return undefined
  if (isTimestamp(own) && isTimestamp(type) && form !== 'nanos')
    return own.kind === type.kind && !form ? sql : fromMicros(`epoch_us(${sql})`, type)
  // Of the fixed-length byte arrays, DuckDB gives UUIDs a type of their own.
  if (form || (physical === 7 && own.kind !== 'decimal')) return undefined
  if (sameType(own, type)) return sql
  return widens(own, type) ? castSql(sql, type) : undefined
}

function widens(from: DataType, to: DataType): boolean {
  if (from.kind === 'date') return to.kind === 'timestamp_ntz'
  if (from.kind === 'decimal') return to.kind === 'decimal' && to.scale >= from.scale
  return isNumeric(from) && (to.kind === 'double' || (isNumeric(to) && !isFloating(from) && !isFloating(to)))
}
