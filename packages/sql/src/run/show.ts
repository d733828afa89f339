import { canonicalKey } from '@siltlake/config/internal'
import { compareScalars, DeltaError, schema, types } from '@siltlake/core/internal'
import { functionNames } from '@siltlake/expr/internal'
import { partitionKey } from '@siltlake/log/internal'
import type { StatementOf } from '../syntax/statements.ts'
import { CATALOG_NAMES, checkCatalogName, type ObjectEntry } from '../workspace/entries.ts'
import type { StatementContext } from './context.ts'
import { columnsOf } from './describe.ts'
import { type Handler, listing } from './outcome.ts'
import { partitionPredicate } from './partitions.ts'
import { KEYS_AND_VALUES } from './settings.ts'

const { boolean, string } = types

/** Spark's patterns: `*` is any text and `|` parts choices. `%` is taken for `*` too. */
export function matches(name: string, pattern = '*'): boolean {
  return pattern.split('|').some((choice) => {
    const [first, ...rest] = choice.trim().toLowerCase().split(/[*%]/)
    const last = rest.pop()
    if (last === undefined) return name === first
    let at = name.startsWith(first) ? first.length : -1
    for (const piece of rest) at = at < 0 || !name.includes(piece, at) ? -1 : name.indexOf(piece, at) + piece.length
    return at >= 0 && name.length - at >= last.length && name.endsWith(last)
  })
}

function named(names: readonly string[], pattern: string | undefined, column: string): object[] {
  return names
    .filter((name) => matches(name, pattern))
    .sort()
    .map((name) => ({ [column]: name }))
}

async function objectsIn(
  statement: StatementOf<'SHOW TABLES' | 'SHOW VIEWS'>,
  { gate, state }: StatementContext,
): Promise<ObjectEntry[]> {
  const { name } = await gate.schema(statement.schema ?? [state.currentSchema], 'use')
  return [await gate.visibleObjects(name), [...state.temporaryViews.values()]].flatMap((entries) =>
    entries.filter((entry) => matches(entry.name, statement.pattern)).sort((a, b) => compareScalars(a.name, b.name)),
  )
}

export const showTables: Handler<'SHOW TABLES'> = listing(
  schema({ namespace: string, tableName: string, isTemporary: boolean }),
  async (statement, context) =>
    (await objectsIn(statement, context)).map((each) => ({
      namespace: each.schema,
      tableName: each.name,
      isTemporary: !each.schema,
    })),
)

export const showViews: Handler<'SHOW VIEWS'> = listing(
  schema({ namespace: string, viewName: string, isTemporary: boolean }),
  async (statement, context) =>
    (await objectsIn(statement, context))
      .filter(({ kind }) => kind === 'view')
      .map((each) => ({ namespace: each.schema, viewName: each.name, isTemporary: !each.schema })),
)

export const showSchemas: Handler<'SHOW SCHEMAS'> = listing(
  schema({ namespace: string }),
  async (statement, { gate }) => {
    checkCatalogName(statement.schema ?? [])
    return named(
      (await gate.visibleSchemas()).map(({ name }) => name),
      statement.pattern,
      'namespace',
    )
  },
)

export const showCatalogs: Handler<'SHOW CATALOGS'> = listing(schema({ catalog: string }), ({ pattern }) =>
  Promise.resolve(named(CATALOG_NAMES.slice(0, 1), pattern, 'catalog')),
)

export const showFunctions: Handler<'SHOW FUNCTIONS'> = listing(schema({ function: string }), ({ pattern }) =>
  Promise.resolve(
    named(
      functionNames().filter((name) => /^\w+$/.test(name)),
      pattern,
      'function',
    ),
  ),
)

export const showCurrentSchema: Handler<'SHOW CURRENT SCHEMA'> = listing(
  schema({ catalog: string, namespace: string }),
  (_, { state }) => Promise.resolve([{ catalog: CATALOG_NAMES[0], namespace: state.currentSchema }]),
)

export const showColumns: Handler<'SHOW COLUMNS'> = listing(schema({ col_name: string }), async ({ name }, context) => {
  const { fields } = await columnsOf(name, await context.gate.find(name, 'describe'), context)
  return fields.map((column) => ({ col_name: column.name }))
})

export const showPartitions: Handler<'SHOW PARTITIONS'> = listing(
  schema({ partition: string }),
  async ({ name, partition }, { gate, params, operation }) => {
    const snapshot = await gate.pin(await gate.table(name, 'read'))
    const { layout, location } = snapshot
    if (layout.partitionFields.length === 0)
      throw new DeltaError('INVALID_ARGUMENT', 'The table is not partitioned', { table: location })
    const found = new Map<string, string>()
    for await (const file of snapshot.files({ where: partitionPredicate(partition, snapshot), params, ...operation })) {
      const values = layout.partitionFields.map(
        (column) =>
          `${column.name}=${file.partitionValues[layout.physicalName(column)] || '__HIVE_DEFAULT_PARTITION__'}`,
      )
      found.set(partitionKey(layout, file), values.join('/'))
    }
    return named([...found.values()], undefined, 'partition')
  },
)

export const showProperties: Handler<'SHOW TBLPROPERTIES'> = listing(
  KEYS_AND_VALUES,
  async ({ name, key }, { gate }) => {
    const found = await gate.find(name, 'describe')
    const properties = new Map(Object.entries(found.kind === 'view' ? (found.entry.properties ?? {}) : {}))
    if (found.kind === 'table') {
      const { protocol, features, properties: stored } = await gate.pin(found.table)
      for (const [own, value] of Object.entries(stored)) properties.set(own, value)
      properties.set('delta.minReaderVersion', String(protocol.minReaderVersion))
      properties.set('delta.minWriterVersion', String(protocol.minWriterVersion))
      for (const feature of protocol.minWriterVersion >= 7 ? features : [])
        properties.set(`delta.feature.${feature}`, 'supported')
    }
    if (key !== undefined) return [{ key, value: properties.get(key) ?? properties.get(canonicalKey(key)) }]
    return [...properties.keys()].sort().map((each) => ({ key: each, value: properties.get(each) }))
  },
)
