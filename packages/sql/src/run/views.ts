import { checkNames, DeltaError, field, structType } from '@siltlake/core/internal'
import { wrongKind } from '../gate.ts'
import { textOf, type SqlText } from '../syntax/text.ts'
import { checkNewName, findObject, objectExists, type ViewEntry, withObject } from '../workspace/entries.ts'
import type { StatementContext } from './context.ts'
import { ownedEntry, replaceEntry } from './names.ts'
import type { Handler } from './outcome.ts'
import { checkColumnCount } from './sources.ts'

export const createView: Handler<'CREATE VIEW'> = {
  async run({ name, mode, temporary, columns, comment, properties, query }, context) {
    const { gate, state } = context
    if (temporary && name.length > 1) throw new DeltaError('INVALID_ARGUMENT', 'A temporary view is in no schema')
    const place = temporary ? { schema: '', name: name[0].toLowerCase() } : gate.qualify(name)
    checkNewName(place.name)
    if (!temporary) await gate.schema([place.schema], 'create')
    const existing = temporary ? state.temporaryViews.get(place.name) : findObject(await gate.catalog(), place)
    if (existing && mode === 'ignore') return {}
    if (existing && mode === 'create') throw objectExists(existing)
    const definition = { text: textOf(query), currentSchema: state.currentSchema, columns, comment, properties }
    const entry: ViewEntry = { kind: 'view', id: crypto.randomUUID(), ...place, owner: state.guard.user, ...definition }
    if (existing?.kind === 'table') throw wrongKind(existing, 'view')
    if (existing && !temporary) await gate.allow({ action: 'redefine', on: { kind: 'object', entry: existing } })
    await checkQuery(entry, query, context)
    if (temporary) state.temporaryViews.set(place.name, entry)
    else if (existing) await replaceEntry(existing, (current) => ({ ...current, ...definition }), context)
    else
      await gate.change((catalog) =>
        mode === 'ignore' && findObject(catalog, place) ? undefined : withObject(catalog, entry),
      )
    return {}
  },
}

export const alterView: Handler<'ALTER VIEW'> = {
  async run({ name, query }, context) {
    const { currentSchema, temporaryViews } = context.state
    const entry = await ownedEntry(name, context, 'redefine')
    if (entry.kind !== 'view') throw wrongKind(entry, 'view')
    const definition = { text: textOf(query), currentSchema, columns: undefined }
    await checkQuery({ ...entry, ...definition }, query, context)
    if (entry.schema === '') temporaryViews.set(entry.name, { ...entry, ...definition })
    else await replaceEntry(entry, (current) => ({ ...current, ...definition }), context)
    return {}
  },
}

async function checkQuery(view: ViewEntry, query: SqlText, context: StatementContext): Promise<void> {
  const { schema, parameters } = await context.describeQuery(query, view)
  if (parameters.length > 0) throw new DeltaError('INVALID_ARGUMENT', "A view's query cannot have parameters")
  const names = view.columns ?? schema.fields.map(({ name }) => name)
  checkColumnCount(names, schema.fields.length)
  checkNames(structType(names.map((name) => field(name, { kind: 'void' }))))
}
