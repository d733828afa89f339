import { DeltaError, formatPath, hasCode } from '@siltlake/core/internal'
import {
  checkCatalogName,
  checkNewName,
  DEFAULT_SCHEMA,
  displayName,
  findSchema,
  requireSchema,
  type SchemaEntry,
  schemaName,
  type TableEntry,
} from '../workspace/entries.ts'
import { checkNotCloned, tablesOf } from '../workspace/managed.ts'
import type { StatementContext } from './context.ts'
import { deleteFilesOf } from './names.ts'
import type { Handler, Outcome } from './outcome.ts'

export const use: Handler<'USE'> = {
  async run({ name }, { gate, state }) {
    state.currentSchema = (await gate.schema(name, 'use')).name
    return {}
  },
}

export const useCatalog: Handler<'USE CATALOG'> = {
  run({ name }, { state }) {
    checkCatalogName(name)
    state.currentSchema = DEFAULT_SCHEMA
    return Promise.resolve({})
  },
}

export const createSchema: Handler<'CREATE SCHEMA'> = {
  async run({ name: parts, ifNotExists, comment, properties }, { gate, state }) {
    const name = schemaName(parts)
    checkNewName(name)
    await gate.allow({ action: 'create', on: { kind: 'catalog' } })
    const entry = { id: crypto.randomUUID(), name, owner: state.guard.user, comment, properties }
    await gate.change((catalog) => {
      if (!findSchema(catalog, name)) return { ...catalog, schemas: [...catalog.schemas, entry] }
      if (ifNotExists) return undefined
      throw new DeltaError('SCHEMA_EXISTS', `The schema ${formatPath([name])} exists already`)
    })
    return {}
  },
}

export const alterSchema: Handler<'ALTER SCHEMA'> = {
  async run({ name, comment, properties }, { gate }) {
    const { name: own } = await gate.schema(name, 'own')
    await gate.change((catalog) => {
      const old = requireSchema(catalog, own)
      const next =
        comment === undefined ? { properties: { ...old.properties, ...properties } } : { comment: comment ?? undefined }
      return { ...catalog, schemas: catalog.schemas.map((entry) => (entry === old ? { ...old, ...next } : entry)) }
    })
    return {}
  },
}

export const dropSchema: Handler<'DROP SCHEMA'> = {
  async run({ name, ifExists, cascade }, context) {
    if (schemaName(name) === DEFAULT_SCHEMA)
      throw new DeltaError('INVALID_ARGUMENT', 'The schema default cannot be dropped')
    try {
      return await dropWithContents(await context.gate.schema(name, 'own'), cascade, context)
    } catch (error) {
      if (ifExists && hasCode(error, 'SCHEMA_NOT_FOUND')) return {}
      throw error
    }
  },
}

async function dropWithContents(
  { id, name }: SchemaEntry,
  cascade: boolean,
  context: StatementContext,
): Promise<Outcome> {
  const { gate, state, signal } = context
  let tables: TableEntry[] = []
  await gate.change(async (catalog) => {
    const schemas = catalog.schemas.filter((entry) => entry.id !== id)
    if (schemas.length === catalog.schemas.length) requireSchema({ ...catalog, schemas: [] }, name)
    const contents = catalog.objects.filter(({ schema }) => schema === name)
    if (contents.length > 0 && !cascade) {
      const message = `The schema ${formatPath([name])} is not empty; to drop what it holds too, add CASCADE`
      throw new DeltaError('TABLE_IN_USE', message, { table: displayName(contents[0]) })
    }
    for (const entry of contents) await gate.allow({ action: 'own', on: { kind: 'object', entry } })
    tables = tablesOf({ ...catalog, objects: contents })
    await checkNotCloned(state.workspace, catalog, tables, signal)
    return { ...catalog, schemas, objects: catalog.objects.filter(({ schema }) => schema !== name) }
  })
  if (state.currentSchema === name) state.currentSchema = DEFAULT_SCHEMA
  return { warnings: await deleteFilesOf(tables, context) }
}
