// The simple and extended query protocols: https://www.postgresql.org/docs/current/protocol-flow.html
import { DeltaError, hasCode } from '@siltlake/core/internal'
import { refusal, shuttingDown, tooLarge, unsupported } from '../errors.ts'
import type { Backend } from './backend.ts'
import { translate } from './dialect/translate.ts'
import { columnsOf, describePortal, executePortal } from './execute.ts'
import { Portal } from './portal.ts'
import { Prepared } from './prepared.ts'
import { committed } from './transaction.ts'
import { oidOf } from './values/decode.ts'
import type { Message } from './wire/channel.ts'
import { type Fields, violation } from './wire/fields.ts'
import { errorResponse, int16, int32, message, rowDescription } from './wire/messages.ts'

/** By the type of message. */
const HANDLERS: Readonly<Record<string, (backend: Backend, fields: Fields) => void | Promise<void>>> = {
  Q: simpleQuery,
  P: parse,
  B: bind,
  D: describe,
  E: execute,
  C: close,
  H: ({ channel }) => channel.flush(),
  S() {},
  F() {
    throw unsupported('Function calls are not supported')
  },
}

/** After these the client waits to hear that the server is ready. */
const ENDS_EXCHANGE = ['Q', 'S', 'F']

/** Answers one connection's messages, one after another. */
export class Conversation {
  readonly #backend: Backend
  /** The client has had all its answers, and has sent nothing since. */
  #isIdle = false

  constructor(backend: Backend) {
    this.#backend = backend
  }

  /** Ends the connection now if it is between exchanges. Otherwise it ends after this one. */
  drain(): void {
    if (this.#isIdle) this.#backend.channel.stop(shuttingDown())
  }

  async run(): Promise<void> {
    const backend = this.#backend
    const { channel } = backend
    channel.ended.addEventListener('abort', () => backend.cancel(channel.ended.reason as DeltaError))
    try {
      await this.#ready()
      for (let next, hasFailed = false; (next = await this.#read()).type !== 'X';) {
        if (!Object.hasOwn(HANDLERS, next.type)) throw violation('it sent a message of an unknown type')
        if (hasFailed && next.type !== 'S') continue
        hasFailed = !(await this.#handle(next))
        if (ENDS_EXCHANGE.includes(next.type)) hasFailed = (await this.#ready(), false)
        else if (hasFailed || channel.isFull) await channel.flush()
      }
    } finally {
      await backend.closePortals()
    }
  }

  async #read(): Promise<Message> {
    const { channel, portals, warehouse } = this.#backend
    const { statementSeconds, statementBytes } = warehouse.limits
    const expire = (): void =>
      channel.stop(refusal('LIMIT_EXCEEDED', '25P03', `A cursor lay unread for ${statementSeconds} s`))
    const holdsRows = [...portals.values()].some(({ job }) => job)
    const timer = holdsRows ? setTimeout(expire, statementSeconds * 1000) : undefined
    const next = await channel.read(statementBytes).finally(() => clearTimeout(timer))
    this.#isIdle = false
    return next
  }

  /** Says whether it succeeded. */
  async #handle({ type, fields }: Message): Promise<boolean> {
    const backend = this.#backend
    const { channel, warehouse } = backend
    const startedAt = performance.now()
    try {
      if (!fields) throw tooLarge(warehouse.limits.statementBytes)
      await HANDLERS[type](backend, fields)
      return true
    } catch (error) {
      warehouse.metrics.statement('postgres', false, startedAt)
      if (channel.ended.aborted || hasCode(error, 'UNAUTHENTICATED')) throw error
      // PostgreSQL would have undone the whole block, and drivers pass over the error of the ROLLBACK that they send next.
      const writes = Math.max(backend.recentWrites, backend.transaction?.writes ?? 0)
      const detail = writes > 0 ? `Nothing was undone: ${committed(writes)}` : undefined
      channel.send(errorResponse(warehouse.explain(error), 'ERROR', detail))
      return false
    }
  }

  async #ready(): Promise<void> {
    const backend = this.#backend
    const { channel, variables, transaction, warehouse } = backend
    backend.recentWrites = 0
    if (!transaction) await backend.closePortals((portal) => portal.isHeld)
    for (const news of variables.takeNews()) channel.send(message('S', news))
    channel.send(message('Z', [Buffer.from(transaction ? 'T' : 'I')]))
    await channel.flush()
    this.#isIdle = true
    if (warehouse.isDraining) this.drain()
  }
}

async function simpleQuery(backend: Backend, fields: Fields): Promise<void> {
  const text = fields.text()
  fields.end()
  for (const statement of translate(text, backend)) {
    const portal = new Portal(new Prepared(statement))
    await backend.addPortal('', portal)
    await executePortal(backend, portal, Infinity, true)
  }
}

function parse(backend: Backend, fields: Fields): void {
  const [name, text, oids] = [fields.text(), fields.text(), fields.list(() => fields.int32())]
  fields.end()
  if (name === '') backend.statements.delete(name)
  const statements = translate(text, backend)
  if (statements.length > 1)
    throw new DeltaError('SYNTAX_ERROR', 'A prepared statement holds one statement, not several')
  backend.addStatement(name, new Prepared(statements[0], oids, text.length))
  backend.channel.send(message('1'))
}

async function bind(backend: Backend, fields: Fields): Promise<void> {
  const [name, prepared] = [fields.text(), backend.statement(fields.text())]
  const readFormats = (): number[] => fields.list(() => fields.int16())
  const [formats, values, resultFormats] = [readFormats(), fields.list(() => fields.value()), readFormats()]
  fields.end()
  if (formats.length > 1 && formats.length !== values.length) throw violation('each value needs one format')
  const parameters = await backend.briefly((signal) => prepared.parameters(backend.session, signal))
  await backend.addPortal(name, new Portal(prepared, prepared.decode(parameters, values, formats), resultFormats))
  backend.channel.send(message('2'))
}

async function describe(backend: Backend, fields: Fields): Promise<void> {
  const [kind, name] = [fields.letter(), fields.text()]
  if (kind !== 'S') return describePortal(backend, backend.portal(name))
  const prepared = backend.statement(name)
  await backend.briefly(async (signal) => {
    const parameters = await prepared.parameters(backend.session, signal)
    const schema = await columnsOf(backend, prepared.request, prepared.placeholders(parameters), signal)
    prepared.described = { schema }
    backend.channel.send(message('t', [int16(parameters.length), ...parameters.map((each) => int32(oidOf(each)))]))
    backend.channel.send(rowDescription(schema, []))
  })
}

function execute(backend: Backend, fields: Fields): Promise<void> {
  const [portal, count] = [backend.portal(fields.text()), fields.int32()]
  return executePortal(backend, portal, count > 0 ? count : Infinity)
}

async function close(backend: Backend, fields: Fields): Promise<void> {
  const [kind, name] = [fields.letter(), fields.text()]
  if (kind === 'S') backend.statements.delete(name)
  else await backend.closePortal(name)
  backend.channel.send(message('3'))
}
