import { createSession, explainConfig } from '@siltlake/config'
import { getSetting, toSession } from '@siltlake/config/internal'
import { duplicatePackage, thrownBy } from '@siltlake/testkit'
import { describe, expect, test } from 'vitest'

const DELTA = 'spark.databricks.delta.'
const SHARDS = `${DELTA}snapshotPartitions` as const
const NOTE = `${DELTA}commitInfo.userMetadata` as const

const fromFile = (content: string | Uint8Array) => createSession({}, { file: { name: 'my.conf', content } })

test('the session overrides the file, which overrides the built-in value', () => {
  expect(getSetting(createSession(), SHARDS)).toBe(10)
  const session = fromFile(`${SHARDS} 15\n${SHARDS} 20`)
  session.set(SHARDS, 25)
  session.set(SHARDS.toUpperCase(), 30)
  expect(explainConfig(session).find(({ key }) => key === SHARDS)).toEqual({
    key: SHARDS,
    kind: 'runtime',
    value: '30',
    source: 'session',
    overrides: [
      { value: '20', source: 'my.conf:2' },
      { value: '15', source: 'my.conf:1' },
      { value: '10', source: 'built-in' },
    ],
  })
  session.unset(SHARDS)
  expect([session.get(SHARDS), getSetting(session, SHARDS)]).toEqual(['20', 20])
})

test('settings come back typed', () => {
  const session = createSession({
    [`${DELTA}write.txnVersion`]: '9223372036854775807',
    'spark.sql.parquet.compression.codec': 'NONE',
    'spark.sql.sources.partitionOverwriteMode': 'DYNAMIC',
    'silt.memory.limit': '64m',
    'silt.threads': 0,
  })
  expect(getSetting(session, `${DELTA}write.txnVersion`)).toBe(2n ** 63n - 1n)
  expect(getSetting(session, 'spark.sql.parquet.compression.codec')).toBe('uncompressed')
  expect(getSetting(session, 'spark.sql.sources.partitionOverwriteMode')).toBe('dynamic')
  expect(getSetting(session, 'silt.memory.limit')).toBe(2 ** 26)
  expect(getSetting(session, 'silt.threads')).toBe(0)
  expect(getSetting(session, NOTE)).toBeUndefined()
})

test.each<[string, unknown, string]>([
  [SHARDS, 0, 'must be a whole number from 1'],
  [SHARDS, 1.5, "not '1.5'"],
  [SHARDS, undefined, 'not undefined'],
  [`${DELTA}write.txnVersion`, 2 ** 60, 'is not exact'],
  [`${DELTA}write.txnAppId`, ' ', 'not blank'],
  [`${DELTA}schema.autoMerge.enabled`, 'yes', 'true or false'],
  [`${DELTA}schema.autoMerge`, true, `Did you mean '${DELTA}schema.autoMerge.enabled'?`],
  ['spark.databrick.delta.snapshotPartitions', 1, `Did you mean '${SHARDS}'?`],
  ['spark.databrick.delta.properties.defaults.appendOnly', true, `'${DELTA}properties.defaults.appendOnly'?`],
  ['snapshotPartitions', 1, `Did you mean '${SHARDS}'?`],
  ['spark.sql.source.partitionOverwriteMode', 'dynamic', "Did you mean 'spark.sql.sources.partitionOverwriteMode'?"],
  ['silt.memory', '1g', "Did you mean 'silt.memory.limit'?"],
  ['__proto__', 'x', 'There is no setting'],
  ['delta.appendOnly', true, `or set ${DELTA}properties.defaults.appendOnly`],
  [`${DELTA}properties.defaults.apendOnly`, true, `Did you mean '${DELTA}properties.defaults.appendOnly'?`],
  [`${DELTA}properties.defaults.deletedFileRetentionDuration`, '5 minutes', 'at least 1 hour'],
  ['spark.sql.session.timeZone', 'Europe/Paris', 'were UTC'],
  ['spark.sql.ansi.enabled', false, 'were true'],
  ['spark.sql.caseSensitive', true, 'were false'],
  ['spark.sql.legacy.sizeOfNull', true, 'were false'],
])('%s = %j is refused', (key, value, message) => {
  const session = createSession()
  const error = thrownBy(() => session.set(key, value as string))
  expect(error).toMatchObject({ code: 'INVALID_CONFIG', key, message: expect.stringContaining(message) })
  expect(explainConfig(session)).toEqual(explainConfig(createSession()))
})

test('keys that cannot change a result warn, and their values are never explained', () => {
  const session = createSession({
    'spark.hadoop.fs.s3a.secret.key': 'hunter2',
    [`${DELTA}optimize.maxThreads`]: 4,
    'spark.sql.session.timeZone': 'etc/utc',
  })
  expect(session.warnings.map(({ code }) => code)).toEqual(['IGNORED_SETTING', 'IGNORED_SETTING'])
  expect(JSON.stringify([session.warnings, explainConfig(session)])).not.toContain('hunter2')
})

test('risky values warn and name the safer way', () => {
  const session = createSession()
  expect(session.set(`${DELTA}schema.autoMerge.enabled`, true)[0].message).toContain('mergeSchema')
  expect(session.set(`${DELTA}retentionDurationCheck.enabled`, false)[0].message).toContain('deletedFileRetention')
  expect(session.set(`${DELTA}schema.autoMerge.enabled`, false)).toEqual([])
})

test('a session from another copy of the package stays shared', async () => {
  const other = await import(new URL('index.js', duplicatePackage('config')).href)
  expect(other.createSession).not.toBe(createSession)
  const theirs = other.createSession()
  const ours = toSession(theirs)
  theirs.set(SHARDS, 3)
  expect(getSetting(ours, SHARDS)).toBe(3)
})

test('arguments of the wrong shape are refused', () => {
  expect(thrownBy(() => toSession(new Map([[SHARDS, 1]]) as never)).code).toBe('INVALID_ARGUMENT')
  expect(thrownBy(() => createSession({}, { file: 'my.conf' as never })).code).toBe('INVALID_ARGUMENT')
  expect(thrownBy(() => explainConfig({} as never)).code).toBe('INVALID_ARGUMENT')
})

describe('config files', () => {
  test.each([
    [`${NOTE}=a=b # kept`, 'a=b # kept'],
    [`  ${NOTE} : two words  `, 'two words'],
    [`${NOTE}\tx\r`, 'x'],
    [`# note \\\n! other\n\n${NOTE} one, \\\r\n     # two\\\\\n`, 'one, # two\\'],
    [`${NOTE} caf\\u00e9\\tb\\:`, 'café\tb:'],
    [`${NOTE} end\\`, 'end'],
    [NOTE, ''],
  ])('%j holds %j', (content, value) => {
    expect(fromFile(content).get(NOTE)).toBe(value)
  })

  const text = `${NOTE} café\r\nspark.master local[2]\r\n`
  test.each([
    ['UTF-8 with a mark', Buffer.from(`\ufeff${text}`)],
    ['UTF-16LE', Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['UTF-16BE', Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
    ['UTF-16LE with no mark', Buffer.from(text, 'utf16le')],
    ['Latin-1', Buffer.from(text, 'latin1')],
    ['a string with a mark', `\ufeff${text}`],
  ])('%s loads', (_, content) => {
    const session = fromFile(content)
    expect([session.get(NOTE), session.warnings.length]).toEqual(['café', 1])
  })

  test('errors name the file and the line', () => {
    const error = thrownBy(() => fromFile(`# shards\n${NOTE} a\\\n b\n${SHARDS} many`))
    expect(error).toMatchObject({ path: 'my.conf', line: 4, key: SHARDS, value: 'many' })
    expect(error.message).toMatch(/^my.conf, line 4: /)
    expect(thrownBy(() => fromFile(`\n${NOTE} C:\\users`)).line).toBe(2)
    expect(thrownBy(() => fromFile(new Uint8Array(2 ** 21))).code).toBe('LIMIT_EXCEEDED')
    expect(thrownBy(() => fromFile('x'.repeat(2 ** 20))).message.length).toBeLessThan(300)
  })
})

test('a property that has no global default is not said to have one', () => {
  expect(() => createSession({ 'silt.variantShredding.schema': 'v INT' })).toThrow(/Set it on a table$/)
  const global = `${DELTA}properties.defaults.variantShredding.schema`
  expect(() => createSession({ [global]: 'v INT' })).toThrow(/^There is no setting(?!.*Did you mean.*schema')/)
})
