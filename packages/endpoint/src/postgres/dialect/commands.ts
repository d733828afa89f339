// The statements that belong to PostgreSQL's sessions and not to tables.
import { TokenCursor } from '@siltlake/expr/internal'
import { unsupported } from '../../errors.ts'
import { isVariable } from '../variables.ts'

export type Command =
  | { readonly kind: 'BEGIN' | 'SET TRANSACTION' | 'SET CHARACTERISTICS'; readonly readOnly: boolean | undefined }
  | { readonly kind: 'COMMIT' | 'ROLLBACK' | 'DISCARD ALL' | 'UNLISTEN' }
  | { readonly kind: 'SAVEPOINT' | 'RELEASE' | 'ROLLBACK TO' | 'SHOW'; readonly name: string }
  /** Without a value, back to the default. */
  | { readonly kind: 'SET'; readonly name: string; readonly value?: string; readonly isLocal: boolean }
  /** Without a name, all. */
  | { readonly kind: 'RESET' | 'CLOSE' | 'DEALLOCATE'; readonly name?: string }
  | { readonly kind: 'FETCH' | 'MOVE'; readonly name: string; readonly count: number }

export interface Declaration {
  readonly name: string
  readonly isHeld: boolean
  readonly isBinary: boolean
}

const FORWARD_ONLY = 'Cursors only move forward'

const READERS: Readonly<Record<string, (cursor: TokenCursor) => Command | undefined>> = {
  BEGIN: (cursor) => ({ kind: 'BEGIN', readOnly: readModes(skipNoise(cursor)) }),
  START: (cursor) => (cursor.expect('TRANSACTION'), { kind: 'BEGIN', readOnly: readModes(cursor) }),
  COMMIT: (cursor) => (skipNoise(cursor), { kind: 'COMMIT' }),
  END: (cursor) => (skipNoise(cursor), { kind: 'COMMIT' }),
  ROLLBACK: readRollback,
  ABORT: readRollback,
  SAVEPOINT: (cursor) => ({ kind: 'SAVEPOINT', name: readName(cursor) }),
  RELEASE: (cursor) => (cursor.accept('SAVEPOINT'), { kind: 'RELEASE', name: readName(cursor) }),
  SET: readSet,
  RESET(cursor) {
    if (cursor.accept('ALL')) return { kind: 'RESET' }
    const name = readVariable(cursor)
    return name === undefined ? undefined : { kind: 'RESET', name }
  },
  SHOW(cursor) {
    const name = readVariable(cursor)
    return name === undefined ? undefined : { kind: 'SHOW', name }
  },
  DISCARD: (cursor) => (cursor.expect('ALL'), { kind: 'DISCARD ALL' }),
  UNLISTEN: (cursor) => (cursor.next(), { kind: 'UNLISTEN' }),
  DEALLOCATE: (cursor) => (cursor.accept('PREPARE'), { kind: 'DEALLOCATE', name: readNameOrAll(cursor) }),
  CLOSE: (cursor) => ({ kind: 'CLOSE', name: readNameOrAll(cursor) }),
  FETCH: (cursor) => ({ kind: 'FETCH', ...readFetch(cursor) }),
  MOVE: (cursor) => ({ kind: 'MOVE', ...readFetch(cursor) }),
}

/** `first` is the statement's first keyword. Undefined for a statement that is Siltlake's own. */
export function readCommand(first: string, sql: string): Command | undefined {
  if (!Object.hasOwn(READERS, first)) return undefined
  const cursor = new TokenCursor(sql)
  cursor.next()
  const command = READERS[first](cursor)
  if (command && cursor.peek().kind !== 'end') throw cursor.unexpected('the end of the statement')
  return command
}

/** Reads `DECLARE name ... CURSOR ... FOR`. */
export function readDeclaration(sql: string): Declaration {
  const cursor = new TokenCursor(sql)
  cursor.expect('DECLARE')
  const name = readName(cursor)
  const isBinary = cursor.accept('BINARY')
  cursor.acceptOneOf('INSENSITIVE', 'ASENSITIVE')
  if (!cursor.accept('NO', 'SCROLL') && cursor.sees('SCROLL')) throw unsupported(FORWARD_ONLY)
  cursor.expect('CURSOR')
  const isHeld = !cursor.accept('WITHOUT', 'HOLD') && cursor.accept('WITH', 'HOLD')
  cursor.expect('FOR')
  return { name, isHeld, isBinary }
}

function skipNoise(cursor: TokenCursor): TokenCursor {
  cursor.acceptOneOf('WORK', 'TRANSACTION')
  return cursor
}

function readName(cursor: TokenCursor): string {
  return cursor.peek().kind === 'word' ? cursor.name().toLowerCase() : cursor.name()
}

function readNameOrAll(cursor: TokenCursor): string | undefined {
  return cursor.accept('ALL') ? undefined : readName(cursor)
}

function readRollback(cursor: TokenCursor): Command {
  if (!skipNoise(cursor).accept('TO')) return { kind: 'ROLLBACK' }
  cursor.accept('SAVEPOINT')
  return { kind: 'ROLLBACK TO', name: readName(cursor) }
}

/** Whether the modes say READ ONLY, if they say either. */
function readModes(cursor: TokenCursor): boolean | undefined {
  let readOnly: boolean | undefined
  for (;;) {
    if (cursor.accept('READ', 'ONLY')) readOnly = true
    else if (cursor.accept('READ', 'WRITE')) readOnly = false
    else if (cursor.accept('ISOLATION', 'LEVEL')) {
      if (!cursor.accept('READ', 'COMMITTED') && !cursor.accept('READ', 'UNCOMMITTED'))
        throw unsupported('Each statement sees the newest commits, so the one isolation level is READ COMMITTED')
    } else if (!cursor.acceptOneOf(',', 'DEFERRABLE') && !cursor.accept('NOT', 'DEFERRABLE')) return readOnly
  }
}

function readVariable(cursor: TokenCursor): string | undefined {
  if (cursor.accept('TIME', 'ZONE')) return 'timezone'
  if (cursor.accept('TRANSACTION', 'ISOLATION', 'LEVEL')) return 'transaction_isolation'
  const name = cursor.peek().text.toLowerCase()
  return cursor.seesName() && isVariable(name) && cursor.peek(1).key !== '.' ? (cursor.next(), name) : undefined
}

function readSet(cursor: TokenCursor): Command | undefined {
  if (cursor.accept('TRANSACTION')) return { kind: 'SET TRANSACTION', readOnly: readModes(cursor) }
  if (cursor.accept('SESSION', 'CHARACTERISTICS', 'AS', 'TRANSACTION'))
    return { kind: 'SET CHARACTERISTICS', readOnly: readModes(cursor) }
  const isLocal = cursor.acceptOneOf('SESSION', 'LOCAL') === 'LOCAL'
  const name = cursor.accept('NAMES')
    ? 'client_encoding'
    : cursor.accept('SCHEMA')
      ? 'search_path'
      : readVariable(cursor)
  if (name === undefined) return undefined
  cursor.acceptOneOf('=', 'TO')
  if (name !== 'search_path' && cursor.acceptOneOf('DEFAULT', 'LOCAL')) return { kind: 'SET', name, isLocal }
  const readItem = (): string => (cursor.accept('-') ? '-' : '') + cursor.next().text
  return { kind: 'SET', name, isLocal, value: cursor.list(readItem).join(', ') }
}

function readFetch(cursor: TokenCursor): { name: string; count: number } {
  if (cursor.acceptOneOf('PRIOR', 'FIRST', 'LAST', 'ABSOLUTE', 'RELATIVE', 'BACKWARD')) throw unsupported(FORWARD_ONLY)
  cursor.acceptOneOf('NEXT', 'FORWARD')
  const isCounted = cursor.peek().kind === 'number' || cursor.sees('-')
  const count = cursor.accept('ALL') ? Infinity : isCounted ? Number(cursor.integer()) : 1
  if (count < 1) throw unsupported(FORWARD_ONLY)
  cursor.acceptOneOf('FROM', 'IN')
  return { name: readName(cursor), count }
}
