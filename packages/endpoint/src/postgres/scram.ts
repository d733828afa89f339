// The server's side of SCRAM-SHA-256 (RFC 5802 and RFC 7677), without channel binding.
import { createHash, createHmac, randomBytes, timingSafeEqual } from 'node:crypto'
import type { Identity } from '@siltlake/sql/internal'
import type { Warehouse } from '../warehouse.ts'
import type { Channel } from './wire/channel.ts'
import { type Fields, violation } from './wire/fields.ts'
import { int32, message } from './wire/messages.ts'

const MECHANISM = 'SCRAM-SHA-256'
const [OK, SASL, SASL_CONTINUE, SASL_FINAL] = [0, 10, 11, 12].map(int32)
const MOST_BYTES = 2048

const hmac = (key: Uint8Array, text: string): Buffer => createHmac('sha256', key).update(text).digest()
const base64 = (bytes: Uint8Array | string): string => Buffer.from(bytes).toString('base64')

export async function logIn(channel: Channel, name: string, { access, logins }: Warehouse): Promise<Identity> {
  let signature = ''
  const identity = await logins.attempt({ name, address: channel.address, via: 'postgres' }, async () => {
    const first = await exchange(channel, message('R', [SASL, MECHANISM, '']))
    const opening = first.text() === MECHANISM && /^([ny],,)(n=[^,]*,r=([!-+\--~]+).*)$/.exec(String(first.value()))
    if (!opening) throw violation(`the one way to log in is ${MECHANISM}`)
    const [, header, bare, clientNonce] = opening
    const { salt, iterations, keys } = await access.scramVerifier(name)
    const nonce = clientNonce + base64(randomBytes(18))
    const challenge = `r=${nonce},s=${base64(salt)},i=${iterations}`
    const last = await exchange(channel, message('R', [SASL_CONTINUE, Buffer.from(challenge)]))
    const [response, proof = ''] = last.bytes(last.left).toString().split(',p=')
    if (response !== `c=${base64(header)},r=${nonce}`) throw violation('its answer is not to this challenge')
    const transcript = `${bare},${challenge},${response}`
    const key = keys.find(({ storedKey }) => proves(Buffer.from(proof, 'base64'), storedKey, transcript))
    if (key) signature = base64(hmac(key.serverKey, transcript))
    return key?.identity
  })
  channel.send(message('R', [SASL_FINAL, Buffer.from(`v=${signature}`)]))
  channel.send(message('R', [OK]))
  return identity
}

async function exchange(channel: Channel, request: Buffer): Promise<Fields> {
  channel.send(request)
  await channel.flush()
  const { type, fields } = await channel.read(MOST_BYTES)
  if (type === 'p' && fields) return fields
  throw violation('it must log in first')
}

function proves(proof: Buffer, storedKey: Uint8Array, transcript: string): boolean {
  const clientKey = hmac(storedKey, transcript).map((byte, at) => byte ^ proof[at])
  return (
    proof.length === clientKey.length && timingSafeEqual(createHash('sha256').update(clientKey).digest(), storedKey)
  )
}
