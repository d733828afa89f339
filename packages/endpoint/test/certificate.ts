import { generateKeyPairSync, sign, X509Certificate } from 'node:crypto'

const hex = (text: string): Buffer => Buffer.from(text, 'hex')

function der(tag: number, ...parts: Buffer[]): Buffer {
  const body = Buffer.concat(parts)
  const { length } = body
  const size = length < 0x80 ? [length] : length < 0x100 ? [0x81, length] : [0x82, length >> 8, length]
  return Buffer.concat([Buffer.from([tag, ...size]), body])
}

const sequence = (...parts: Buffer[]): Buffer => der(0x30, ...parts)

/** A new certificate for 127.0.0.1, so that the tests need neither OpenSSL nor a key in the repository. */
export function selfSigned(): { cert: string; key: string } {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' })
  const ecdsaWithSha256 = sequence(hex('06082a8648ce3d040302'))
  const name = sequence(der(0x31, sequence(hex('0603550403'), der(0x0c, Buffer.from(crypto.randomUUID())))))
  const validity = sequence(der(0x17, Buffer.from('200101000000Z')), der(0x18, Buffer.from('99991231235959Z')))
  const alternativeName = sequence(hex('0603551d11'), der(0x04, sequence(der(0x87, Buffer.from([127, 0, 0, 1])))))
  const [version3, serial] = [hex('a003020102'), hex('020101')]
  const key = publicKey.export({ type: 'spki', format: 'der' })
  const body = sequence(
    version3,
    serial,
    ecdsaWithSha256,
    name,
    validity,
    name,
    key,
    der(0xa3, sequence(alternativeName)),
  )
  const certificate = sequence(body, ecdsaWithSha256, der(0x03, hex('00'), sign('sha256', body, privateKey)))
  return {
    cert: new X509Certificate(certificate).toString(),
    key: privateKey.export({ type: 'pkcs8', format: 'pem' }) as string,
  }
}
