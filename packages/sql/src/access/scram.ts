// SCRAM-SHA-256 verifiers: https://www.rfc-editor.org/rfc/rfc5802#section-3. Stored bytes are base64.
import { createHash, createHmac, pbkdf2, randomBytes } from 'node:crypto'
import { promisify } from 'node:util'
import { DeltaError } from '@siltlake/core/internal'

export interface Salting {
  readonly salt: string
  readonly iterations: number
}

export interface Keys {
  readonly storedKey: string
  readonly serverKey: string
}

/** Clients pay this at each connection too. */
const ITERATIONS = 16_384
const SALT_BYTES = 16
export const MOST_PASSWORD_LENGTH = 1024

const VERIFIER = /^SCRAM-SHA-256\$\d+:/
const INVISIBLE = /[\u00ad\u1806\u200c\u2060\ufeff]|\u200d|\u034f|[\u180b-\u180d]|[\ufe00-\ufe0f]/g
const OTHER_SPACE = /[\u00a0\u1680\u2000-\u200b\u202f\u205f\u3000]/g

export function newSalting(): Salting {
  return { salt: randomBytes(SALT_BYTES).toString('base64'), iterations: ITERATIONS }
}

/** For a name that cannot log in. It is the same each time, as a real one would be. */
export function decoySalting(key: string, name: string): Salting {
  return { salt: hmac(key, name).toString('base64', 0, SALT_BYTES), iterations: ITERATIONS }
}

export async function keysOf(password: string, { salt, iterations }: Salting): Promise<Keys> {
  const salted = await promisify(pbkdf2)(prepared(password), Buffer.from(salt, 'base64'), iterations, 32, 'sha256')
  return {
    storedKey: createHash('sha256').update(hmac(salted, 'Client Key')).digest('base64'),
    serverKey: hmac(salted, 'Server Key').toString('base64'),
  }
}

export function checkPassword(password: unknown): asserts password is string {
  const isValid =
    typeof password === 'string' &&
    password.length <= MOST_PASSWORD_LENGTH &&
    /^[^\p{Cc}\p{Cs}]+$/u.test(prepared(password))
  // PostgreSQL's tools send one in the password's place. Taken as the password, it would lock its user out.
  if (isValid && VERIFIER.test(password))
    throw new DeltaError('INVALID_ARGUMENT', 'Give the password itself, not a SCRAM verifier of it')
  if (isValid) return
  const rule = `A password is text of 1 to ${MOST_PASSWORD_LENGTH} characters, with no control character`
  throw new DeltaError('INVALID_ARGUMENT', rule)
}

/** SASLprep's mappings (RFC 4013), which clients apply before they hash. */
function prepared(password: string): string {
  return password.replace(OTHER_SPACE, ' ').replace(INVISIBLE, '').normalize('NFKC')
}

function hmac(key: string | Uint8Array, text: string): Buffer {
  return createHmac('sha256', key).update(text).digest()
}
