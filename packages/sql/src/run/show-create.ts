// The statement that would make a table or a view again.
import { childTypes, type DataType, type Field, FIELD_KEYS, formatPath, schema, types } from '@siltlake/core/internal'
import { sqlTypeName } from '@siltlake/expr/internal'
import { clusteringPaths, identityOf, type TableSnapshot } from '@siltlake/log/internal'
import type { FoundTable } from '../gate.ts'
import type { Properties } from '../syntax/statements.ts'
import { quoteString } from '../syntax/text.ts'
import { displayName, type ViewEntry } from '../workspace/entries.ts'
import { modelOf } from './create-table.ts'
import { type Handler, listing } from './outcome.ts'

type Part = string | false | undefined

export const showCreate: Handler<'SHOW CREATE TABLE'> = listing(
  schema({ createtab_stmt: types.string }),
  async ({ name }, { gate }) => {
    const found = await gate.find(name, 'describe')
    const parts =
      found.kind === 'view'
        ? viewParts(found.entry)
        : tableParts(found, await gate.pin(found.table), await gate.shownLocation(found.table))
    return [{ createtab_stmt: parts.filter(Boolean).join('\n') }]
  },
)

function tableParts({ entry, table }: FoundTable, snapshot: TableSnapshot, location: string | undefined): Part[] {
  const name = entry ? displayName(entry) : formatPath(['delta', table.location])
  const paths = (clause: string, list: readonly (readonly string[])[]): Part =>
    list.length > 0 && `${clause} (${list.map(formatPath).join(', ')})`
  return [
    `CREATE TABLE ${name} (\n  ${snapshot.schema.fields.map(columnText).join(',\n  ')})`,
    'USING delta',
    paths(
      'PARTITIONED BY',
      snapshot.partitionColumns.map((column) => [column]),
    ),
    paths('CLUSTER BY', clusteringPaths(snapshot)),
    commentText(snapshot.metadata.description),
    entry?.managed === false && location && `LOCATION ${quoteString(location)}`,
    propertiesText(modelOf(snapshot).properties),
  ]
}

function viewParts(view: ViewEntry): Part[] {
  const columns = view.columns ? ` (${view.columns.map((column) => formatPath([column])).join(', ')})` : ''
  return [
    `CREATE ${view.schema ? '' : 'TEMPORARY '}VIEW ${displayName(view)}${columns}`,
    commentText(view.comment),
    propertiesText(view.properties),
    `AS ${view.text}`,
  ]
}

export function commentText(comment: unknown): Part {
  return typeof comment === 'string' && `COMMENT ${quoteString(comment)}`
}

export function propertiesText(properties: Properties = {}): Part {
  const pairs = Object.entries(properties).map((pair) => pair.map(quoteString).join(' = '))
  return pairs.length > 0 && `TBLPROPERTIES (\n  ${pairs.sort().join(',\n  ')})`
}

export function columnText(column: Field): string {
  const text = (key: string): string | undefined => column.metadata[key] as string | undefined
  const [generation, fallback, identity] = [text(FIELD_KEYS.generatedAs), text(FIELD_KEYS.default), identityOf(column)]
  const parts: Part[] = [
    formatPath([column.name]),
    text(FIELD_KEYS.charType) ?? typeText(column.type),
    !column.nullable && 'NOT NULL',
    generation && `GENERATED ALWAYS AS (${generation})`,
    identity &&
      `GENERATED ${identity.allowExplicitInsert ? 'BY DEFAULT' : 'ALWAYS'} AS IDENTITY (START WITH ${identity.start} INCREMENT BY ${identity.step})`,
    fallback && `DEFAULT ${fallback}`,
    commentText(text(FIELD_KEYS.comment)),
  ]
  return parts.filter(Boolean).join(' ')
}

function typeText(type: DataType): string {
  if (type.kind === 'struct') return `STRUCT<${type.fields.map(columnText).join(', ')}>`
  const inner = childTypes(type).map(typeText)
  return inner.length > 0 ? `${type.kind.toUpperCase()}<${inner.join(', ')}>` : sqlTypeName(type).toUpperCase()
}
