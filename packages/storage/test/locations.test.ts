// No test here sends a request.
import { spawnSync } from 'node:child_process'
import { mkdirSync, symlinkSync, unlinkSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { azureStore } from '@siltlake/storage/azure'
import { displayPlace, pathInStore, resolveLocation } from '@siltlake/storage/internal'
import { s3Store } from '@siltlake/storage/s3'
import { duplicatePackage, thrownBy } from '@siltlake/testkit'
import { afterEach, expect, test, vi } from 'vitest'

afterEach(() => void vi.unstubAllEnvs())

test.each([
  ['s3://lake/a/b/', 's3://lake/', 'a/b'],
  ['S3A://lake/a%20b', 's3a://lake/', 'a b'],
  ['gs://lake', 'gs://lake/', ''],
  ['az://lake/t', 'az://lake/', 't'],
  ['abfss://lake@account.dfs.core.windows.net/t', 'abfss://lake@account.dfs.core.windows.net/', 't'],
  ['http://user:pass@127.0.0.1:81/a/t?sig=x', 'http://127.0.0.1:81/', 'a/t'],
])('%s is a path in %s', (location, url, path) => {
  const place = resolveLocation(location)
  expect(place).toMatchObject({ store: { url }, path })
  expect(displayPlace(place)).toBe(url + path)
})

test('tables in one bucket share a store until the credentials change', () => {
  const { store } = resolveLocation('s3://lake/a')
  expect(resolveLocation('s3://lake/b').store).toBe(store)
  vi.stubEnv('AWS_ACCESS_KEY_ID', 'another')
  expect(resolveLocation('s3://lake/a').store).not.toBe(store)
})

test('other spellings of a bucket lie in it, and other buckets do not', () => {
  const [s3, azure] = [s3Store('lake'), azureStore('abfss://lake@account.dfs.core.windows.net')]
  expect(pathInStore(s3, 's3a://lake/t/x')).toBe('t/x')
  expect(pathInStore(azure, 'wasbs://lake@account.blob.core.windows.net/t/x')).toBe('t/x')
  for (const uri of ['s3://lake2/t', 'gs://lake/t', 'file:/lake/t', 'abfss://lake@other.dfs.core.windows.net/t'])
    expect([pathInStore(s3, uri), pathInStore(azure, uri)]).toEqual([undefined, undefined])
})

test.each([
  's3://key:hunter2@lake/t',
  's3://key:hunter2/hunter2@lake/t',
  'abfss://lake@account.dfs.core.windows.net/t?sig=hunter2',
  'abfss://lake@account.dfs.example.test/t',
  's3:///t',
])('%s is refused, with no secret in the error', (location) => {
  const error = thrownBy(() => resolveLocation(location))
  expect(error.code).toBe('INVALID_ARGUMENT')
  expect(JSON.stringify([error, error.message])).not.toContain('hunter2')
})

test('wrong options are refused at once', () => {
  for (const open of [() => s3Store('lake/t'), () => s3Store('gs://lake'), () => s3Store('lake', { retries: -1 })])
    expect(thrownBy(open).code).toBe('INVALID_ARGUMENT')
  expect(thrownBy(() => s3Store('lake', { clinet: {} } as object)).message).toContain('client')
})

test('a missing SDK is an error that says how to install it', () => {
  const dist = duplicatePackage('storage')
  const modules = fileURLToPath(new URL('../node_modules', dist))
  unlinkSync(modules)
  mkdirSync(`${modules}/@siltlake`, { recursive: true })
  symlinkSync(fileURLToPath(new URL('../../core', import.meta.url)), `${modules}/@siltlake/core`, 'junction')
  const code = `
    const { resolveLocation } = await import('${dist.href}internal.js')
    for (const url of ['s3://lake', 'az://lake', 'gs://lake'])
      await resolveLocation(url).store.remote.identity().catch((error) => console.log(error.code, error.message))`
  const { stdout } = spawnSync(process.execPath, ['--input-type=module', '-e', code], { encoding: 'utf8', env: {} })
  expect(stdout.trim().split('\n')).toEqual(
    ['@aws-sdk/client-s3', '@azure/storage-blob', '@google-cloud/storage'].map((name) =>
      expect.stringMatching(`^UNSUPPORTED_STORE .* is not installed. Run: npm install ${name}$`),
    ),
  )
})
