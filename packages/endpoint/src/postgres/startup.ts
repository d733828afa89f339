// What a client says before it logs in, and how that shapes its session.
import type { SecureContext } from 'node:tls'
import { copySession } from '@siltlake/config/internal'
import { DeltaError, hasCode, quote } from '@siltlake/core/internal'
import { CATALOG_NAMES } from '@siltlake/sql/internal'
import { refusal, unsupported } from '../errors.ts'
import { setSetting, useSchema } from '../warehouse.ts'
import type { Backend } from './backend.ts'
import { setVariable } from './commands.ts'
import type { Channel } from './wire/channel.ts'
import { type Fields, violation } from './wire/fields.ts'
import { int32, message } from './wire/messages.ts'

export interface Login {
  readonly user: string
  readonly database: string
  readonly settings: readonly (readonly [string, string])[]
}

export interface CancelRequest {
  readonly processId: number
  readonly secret: number
}

const [CANCEL, TLS, GSS] = [80_877_102, 80_877_103, 80_877_104]
const VERSION_3 = 3 << 16
const MOST_BYTES = 10_000

export async function readStartup(channel: Channel, tls: SecureContext | undefined): Promise<Login | CancelRequest> {
  for (const asked = new Set<number>(); ;) {
    const fields = await channel.readStartup(MOST_BYTES)
    const code = fields.int32()
    if (code === CANCEL) return { processId: fields.int32(), secret: fields.int32() }
    if (code !== TLS && code !== GSS) {
      if (tls && !channel.isEncrypted) throw new DeltaError('UNAUTHENTICATED', 'This server takes only TLS connections')
      return readLogin(channel, code, fields)
    }
    if (asked.has(code)) throw violation('it asked for encryption twice')
    asked.add(code)
    if (code === TLS && tls) channel.encrypt(tls)
    else {
      channel.send(Buffer.from('N'))
      await channel.flush()
    }
  }
}

function readLogin(channel: Channel, version: number, fields: Fields): Login {
  if (version >> 16 !== 3) throw unsupported('The server speaks version 3 of the protocol')
  const given = new Map<string, string>()
  for (let key; (key = fields.text()) !== '';) given.set(key, fields.text())
  const extensions = [...given.keys()].filter((key) => key.startsWith('_pq_.'))
  if (version !== VERSION_3 || extensions.length > 0)
    channel.send(message('v', [int32(VERSION_3), int32(extensions.length), ...extensions]))
  const user = given.get('user')
  if (!user) throw new DeltaError('UNAUTHENTICATED', 'Give the name of a user')
  const named = [...given].filter(([key]) => !['user', 'database', 'options', ...extensions].includes(key))
  return { user, database: given.get('database') || user, settings: [...named, ...readOptions(given.get('options'))] }
}

/** `-c key=value` and `--key=value`, in which a backslash keeps a space. */
function readOptions(options = ''): [string, string][] {
  const words = (options.match(/(?:\\.|[^\s\\])+/g) ?? []).filter((word) => word !== '-c')
  return words.map((word) => {
    const match = /^(?:-c|--)?([^=]+)=(.*)$/.exec(word.replace(/\\(.)/g, '$1'))
    if (match) return [match[1], match[2]]
    throw new DeltaError('INVALID_CONFIG', `The option ${quote(word)} is not -c key=value`)
  })
}

export async function applyLogin(backend: Backend, { user, database, settings }: Login): Promise<void> {
  const { session, variables } = backend
  // Clients that are given no database ask for one of the last two.
  if (![...CATALOG_NAMES, 'postgres', user].includes(database))
    await useSchema(session, database).catch((error: unknown) => {
      if (!hasCode(error, 'SCHEMA_NOT_FOUND')) throw error
      throw refusal(error.code, '3D000', `There is no database ${quote(database)}; give main, or the name of a schema`)
    })
  for (const [key, value] of settings) {
    const name = key.toLowerCase()
    // JDBC always sends the zone of its machine, and then goes by the one that the server reports.
    if (name === 'timezone') continue
    await (key.includes('.') ? setSetting(session, key, value) : setVariable(backend, name, value))
  }
  variables.keep()
  session.state.initialConfig = copySession(session.state.config)
  backend.firstSchema = session.state.currentSchema
}
