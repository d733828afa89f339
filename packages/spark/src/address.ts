import { isIPv4 } from 'node:net'
import { DeltaError } from '@siltlake/core/internal'

/** What a connection string says. */
export interface Address {
  /** `host:port`, which is safe to show. */
  readonly authority: string
  readonly isLoopback: boolean
  readonly useTls: boolean
  readonly userId: string | undefined
  readonly userAgent: string | undefined
  /** The token, and every parameter that the client itself has no use for. */
  readonly headers: ReadonlyMap<string, string>
  /** Text that no error may hold. */
  readonly secrets: readonly string[]
}

const DEFAULT_PORT = 15002
const MAX_LENGTH = 16_384
const FORM = /^sc:\/\/(\[[\da-f:.]+\]|[\w.-]+)(?::(\d{1,5}))?\/?(?:;(.*))?$/i
const SECRET_HEADER = /auth|token|secret|key|password|cookie/

/** No part of the string is quoted, since a slip can put the token in any of them. */
function invalid(problem: string): DeltaError {
  return new DeltaError('INVALID_ARGUMENT', `The Spark Connect address ${problem}`)
}

/** Reads `sc://host:port/;name=value;…`. `fallbackToken` serves when the string has none. */
export function parseAddress(url: string, fallbackToken?: string): Address {
  const match = typeof url === 'string' && url.length <= MAX_LENGTH ? FORM.exec(url) : null
  const port = Number(match?.[2] ?? DEFAULT_PORT)
  if (!match || port < 1 || port > 65_535 || !URL.canParse(`http://${match[1]}`))
    throw invalid('must look like sc://host:15002 or sc://host:443/;use_ssl=true;token=…')
  // The host that is judged is the very one that is dialled, whatever way it was spelt.
  const host = new URL(`http://${match[1]}`).hostname
  const isLoopback = host === 'localhost' || host === '[::1]' || (isIPv4(host) && host.startsWith('127.'))

  const headers = parseParameters(match[3] ?? '')
  const take = (name: string): string | undefined => {
    const value = headers.get(name)
    headers.delete(name)
    return value
  }
  const [token = fallbackToken, ssl, userId, userAgent] = ['token', 'use_ssl', 'user_id', 'user_agent'].map(take)
  if (headers.has('session_id')) throw invalid('cannot have session_id: each connection has a session of its own')
  if (ssl !== undefined && !/^(?:true|false)$/i.test(ssl)) throw invalid('must have true or false for use_ssl')
  if (token === '') throw invalid('has an empty token')
  if (token !== undefined) headers.set('authorization', `Bearer ${token}`)
  if (![...headers.values()].every((value) => /^[ -~]*$/.test(value)))
    throw invalid('has a token or a header that is not printable ASCII')

  const secrets = [...headers].flatMap(([name, value]) =>
    SECRET_HEADER.test(name) && value ? [value.replace(/^(?:Bearer|Basic) (?=.)/i, '')] : [],
  )
  const needsTls = secrets.length > 0 && !isLoopback
  const useTls = ssl === undefined ? needsTls : ssl.toLowerCase() === 'true'
  if (needsTls && !useTls) throw invalid('has use_ssl=false, but a token goes to another host only over TLS')
  return { authority: `${host}:${port}`, isLoopback, useTls, userId, userAgent, headers, secrets }
}

function parseParameters(text: string): Map<string, string> {
  const parameters = new Map<string, string>()
  for (const pair of text.split(';').filter(Boolean)) {
    const [, name, value] = /^([\w.-]+)=(.*)$/.exec(pair.trim()) ?? []
    if (name === undefined || /^grpc[-_]|-bin$/i.test(name))
      throw invalid('has a parameter that is not name=value, or whose name is reserved by gRPC')
    if (parameters.has(name.toLowerCase())) throw invalid('has a parameter twice')
    // Taken for a header, a misspelt use_ssl would leave the connection in clear.
    if (/^(?:use[-_.]?)?(?:ssl|tls)$/i.test(name) && name.toLowerCase() !== 'use_ssl')
      throw invalid('must spell its TLS parameter use_ssl')
    try {
      parameters.set(name.toLowerCase(), decodeURIComponent(value))
    } catch {
      throw invalid('has a % that starts no escape; write it as %25')
    }
  }
  return parameters
}
