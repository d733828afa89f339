import { execFile } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { crc32 } from 'node:zlib'
import { tempFolder } from '@siltlake/testkit'
import { expect, test } from 'vitest'
import { selfSigned } from '../../packages/endpoint/test/certificate.ts'
import { useCloud, useProxy } from './clouds.ts'

const READ = `
import { crc32 } from 'node:zlib'
import { s3Store } from '@siltlake/storage/s3'
const store = s3Store('lake', { concurrency: 3, retries: 0 })
const reads = [0, 1, 2, 3, 4, 5].map((start) => store.read(process.argv[1], { start }))
console.log(JSON.stringify((await Promise.all(reads)).map((bytes) => crc32(bytes))))`

// The sockets of the S3 client share one buffer, and TLS fills it in its own way.
test('downloads over TLS, side by side and on kept connections, do not mix', async () => {
  const [direct, tls, data] = [useCloud('s3'), selfSigned(), randomBytes(3 * 2 ** 20)]
  await direct.open().put(direct.folder, data)
  const { env } = await useProxy('s3', { tls })
  const authority = join(tempFolder(), 'authority.pem')
  writeFileSync(authority, tls.cert)
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', READ, direct.folder], {
    cwd: join(import.meta.dirname, '../../packages/storage'),
    env: { ...env, NODE_EXTRA_CA_CERTS: authority },
  })
  expect(JSON.parse(stdout)).toEqual([0, 1, 2, 3, 4, 5].map((start) => crc32(data.subarray(start))))
})
