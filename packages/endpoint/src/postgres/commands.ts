// Runs the statements about transactions, parameters and cursors.
import { ownValues } from '@siltlake/config/internal'
import { type Batch, batchFromRows, DeltaError, hasCode, type StructType } from '@siltlake/core/internal'
import { DEFAULT_SCHEMA } from '@siltlake/sql/internal'
import { refusal } from '../errors.ts'
import { Rows } from '../rows.ts'
import { useSchema } from '../warehouse.ts'
import type { Backend } from './backend.ts'
import type { Command } from './dialect/commands.ts'
import { type Answer, type Portal, textColumns } from './portal.ts'
import { Transaction } from './transaction.ts'
import { warning } from './wire/messages.ts'

export function commandColumns(backend: Backend, command: Command): StructType | undefined {
  if (command.kind === 'SHOW') return textColumns([command.name])
  return command.kind === 'FETCH' ? cursorOf(backend, command.name).rows.schema : undefined
}

export async function runCommand(backend: Backend, command: Command): Promise<Answer> {
  const { variables, transaction } = backend
  switch (command.kind) {
    case 'BEGIN':
      if (transaction) backend.channel.send(warning('A transaction has begun already'))
      else backend.transaction = new Transaction(command.readOnly ?? backend.isReadOnly)
      break
    case 'COMMIT':
    case 'ROLLBACK':
      backend.transaction = undefined
      await backend.closePortals((portal) => portal.isHeld || !portal.answer)
      if (command.kind === 'COMMIT') transaction?.commit()
      else transaction?.rollBack()
      break
    case 'SAVEPOINT':
      inBlock(backend).save(command.name)
      break
    case 'RELEASE':
      inBlock(backend).release(command.name)
      break
    case 'ROLLBACK TO':
      inBlock(backend).rollBack(command.name)
      return { tag: 'ROLLBACK' }
    case 'SET TRANSACTION':
      if (transaction) transaction.readOnly = command.readOnly ?? transaction.readOnly
      return { tag: 'SET' }
    case 'SET CHARACTERISTICS':
      if (command.readOnly !== undefined) variables.set('default_transaction_read_only', String(command.readOnly))
      return { tag: 'SET' }
    case 'SET':
      await setVariable(backend, command.name, command.value, command.isLocal)
      break
    case 'RESET':
      await (command.name === undefined ? resetAll(backend) : setVariable(backend, command.name, undefined))
      break
    case 'SHOW': {
      const schema = textColumns([command.name])
      return {
        tag: 'SELECT',
        rows: new Rows(schema, [batchFromRows(schema, [{ [command.name]: backend.variable(command.name) }])]),
      }
    }
    case 'DISCARD ALL':
      await discardAll(backend)
      break
    case 'DEALLOCATE':
      if (command.name === undefined) backend.statements.clear()
      else if (backend.statement(command.name)) backend.statements.delete(command.name)
      return { tag: command.name === undefined ? 'DEALLOCATE ALL' : 'DEALLOCATE' }
    case 'CLOSE':
      if (command.name === undefined) await backend.closePortals((portal) => !portal.answer)
      else if (backend.portal(command.name)) await backend.closePortal(command.name)
      return { tag: 'CLOSE CURSOR' }
    case 'FETCH':
    case 'MOVE':
      return fetch(backend, command)
    case 'UNLISTEN':
      break
  }
  return { tag: command.kind }
}

/** Without a value, back to what the connection started with. */
export async function setVariable(
  backend: Backend,
  name: string,
  value: string | undefined,
  isLocal = false,
): Promise<void> {
  const { variables, session } = backend
  const transaction = isLocal ? inBlock(backend) : backend.transaction
  const before = backend.variable(name)
  const assign = (to: string | undefined): void => {
    if (name === 'search_path') session.state.currentSchema = to ?? backend.firstSchema
    else if (to !== backend.variable(name)) variables.set(name, to)
  }
  if (name === 'search_path' && value !== undefined) await useSearchPath(backend, value)
  else assign(value)
  transaction?.noteSetting(isLocal, () => assign(before))
}

/** Lets a ROLLBACK put back Siltlake's own settings and the current schema, as they are now. */
export function noteSettings({ transaction, session: { state } }: Backend): void {
  if (!transaction) return
  const [values, schema] = [ownValues(state.config), state.currentSchema]
  transaction.noteSetting(false, () => {
    for (const key of ownValues(state.config).keys()) if (!values.has(key)) state.config.unset(key)
    for (const [key, value] of values) state.config.set(key, value)
    state.currentSchema = schema
  })
}

/** A session has one current schema: the first of the path that exists. */
async function useSearchPath({ session }: Backend, path: string): Promise<void> {
  const names = path.split(',').map((name) => name.trim().replace(/^"(.*)"$/, '$1'))
  for (const name of [...names, ...(names.includes('public') ? [DEFAULT_SCHEMA] : [])]) {
    try {
      return await useSchema(session, name)
    } catch (error) {
      if (!hasCode(error, 'SCHEMA_NOT_FOUND')) throw error
    }
  }
  throw new DeltaError('SCHEMA_NOT_FOUND', `None of the schemas of the search path exists: ${path}`)
}

async function resetAll(backend: Backend): Promise<void> {
  noteSettings(backend)
  backend.variables.resetAll()
  backend.session.state.currentSchema = backend.firstSchema
  await backend.session.execute('RESET')
}

async function discardAll(backend: Backend): Promise<void> {
  if (backend.transaction) throw refusal('INVALID_ARGUMENT', '25001', 'DISCARD ALL cannot run inside a transaction')
  await backend.closePortals((portal) => !portal.answer)
  await resetAll(backend)
  backend.statements.clear()
  const { temporaryViews } = backend.session.state
  temporaryViews.clear()
  for (const [name, view] of backend.firstViews) temporaryViews.set(name, view)
}

function inBlock({ transaction }: Backend): Transaction {
  if (transaction) return transaction
  throw refusal('INVALID_ARGUMENT', '25P01', 'This statement needs a transaction, which BEGIN starts')
}

function cursorOf(backend: Backend, name: string): { portal: Portal; rows: Rows } {
  const portal = backend.portal(name)
  const rows = portal.answer?.rows
  if (rows) return { portal, rows }
  throw refusal('INVALID_ARGUMENT', '55000', 'That portal has no rows to fetch')
}

async function fetch(backend: Backend, { kind, name, count }: Command & { kind: 'FETCH' | 'MOVE' }): Promise<Answer> {
  const { portal, rows } = cursorOf(backend, name)
  await backend.inPortal(portal, async (signal) => portal.answer?.confirm?.(signal))
  async function* batches(): AsyncGenerator<Batch> {
    const taken = rows.take(count)
    for (let next; !(next = await backend.inPortal(portal, () => taken.next())).done;) yield next.value
  }
  if (kind === 'FETCH') return { tag: kind, rows: new Rows(rows.schema, batches()), isBinary: portal.formats[0] === 1 }
  let moved = 0
  for await (const { length } of batches()) moved += length
  return { tag: `MOVE ${moved}` }
}
