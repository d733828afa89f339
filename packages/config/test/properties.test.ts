import { type ConfigValues, createSession, explainConfig } from '@siltlake/config'
import { checkProperties, defaultProperties, getProperty, getRetention } from '@siltlake/config/internal'
import { thrownBy } from '@siltlake/testkit'
import { describe, expect, test } from 'vitest'

const DEFAULTS = 'spark.databricks.delta.properties.defaults.'
const FILES = 'delta.deletedFileRetentionDuration'
const LOG = 'delta.logRetentionDuration'
const TRANSACTIONS = 'delta.setTransactionRetentionDuration'
const DAY = 86_400_000

const plain = createSession()

describe('reading', () => {
  const session = createSession({
    [`${DEFAULTS}CHECKPOINTINTERVAL`]: 50,
    [`${DEFAULTS}enableDeletionVectors`]: true,
    [`${DEFAULTS}feature.rowTracking`]: 'supported',
  })

  test('the table overrides the global default, which overrides the built-in value', () => {
    const key = 'delta.checkpointInterval'
    expect(getProperty(session, { [key]: '5' }, key)).toBe(5)
    expect(getProperty(session, {}, key)).toBe(50)
    expect(getProperty(session, { [key]: 'often' }, key)).toBe(50)
    expect(getProperty(plain, { 'delta.checkpointinterval': '5' }, key)).toBe(10)
  })

  test('a global default that changes the protocol reaches new tables only', () => {
    const key = 'delta.enableDeletionVectors'
    expect(getProperty(session, {}, key)).toBe(false)
    expect(defaultProperties(session)).toEqual({
      'delta.checkpointInterval': '50',
      [key]: 'true',
      'delta.feature.rowTracking': 'supported',
    })
    const explained = (table?: Record<string, string>) => explainConfig(session, table).find((e) => e.key === key)
    expect(explained()).toMatchObject({ value: 'true', source: 'global default (session)' })
    expect(explained({})).toMatchObject({ value: 'false', note: expect.stringContaining('new tables only') })
  })

  test('the older name of the change feed counts, unless the newer is there', () => {
    const key = 'delta.enableChangeDataFeed'
    expect(getProperty(plain, { 'delta.enableChangeDataCapture': 'TRUE' }, key)).toBe(true)
    expect(getProperty(plain, { 'delta.enableChangeDataCapture': 'true', [key]: 'false' }, key)).toBe(false)
  })

  test("a table's own and unknown properties are explained too", () => {
    const entries = explainConfig(plain, JSON.parse('{"__proto__":"x","delta.future":"1"}')).slice(-2)
    expect(entries.map(({ key, value, source }) => [key, value, source])).toEqual([
      ['__proto__', 'x', 'table'],
      ['delta.future', '1', 'table'],
    ])
  })
})

describe('retention', () => {
  const short = {
    [`${DEFAULTS}deletedFileRetentionDuration`]: '2 days',
    [`${DEFAULTS}setTransactionRetentionDuration`]: '90 days',
  }

  test('a short global default does not act while the check is on', () => {
    const session = createSession(short)
    expect(getRetention(session, {}, FILES)).toEqual({ millis: 7 * DAY, source: 'built-in' })
    expect(getRetention(session, {}, TRANSACTIONS).millis).toBeUndefined()
    expect(explainConfig(session, {}).find(({ key }) => key === FILES)?.value).toBe('interval 1 week')
    session.set('spark.databricks.delta.retentionDurationCheck.enabled', false)
    expect(getRetention(session, {}, FILES)).toEqual({ millis: 2 * DAY, source: 'global default (session)' })
    expect(getRetention(session, {}, TRANSACTIONS).millis).toBe(90 * DAY)
  })

  test('a longer global default acts, and so does whatever the table holds', () => {
    expect(getRetention(createSession({ [`${DEFAULTS}logRetentionDuration`]: '60 days' }), {}, LOG).millis).toBe(
      60 * DAY,
    )
    expect(getRetention(createSession(short), { [FILES]: 'interval 0 hours' }, FILES)).toEqual({
      millis: 0,
      source: 'table',
    })
  })

  test('an unreadable value keeps everything', () => {
    for (const key of [FILES, LOG, TRANSACTIONS] as const) {
      expect(getRetention(plain, { [key]: 'interval 6 months' }, key).millis).toBe(Infinity)
      expect(getProperty(plain, { [key]: '' }, key)).toBe(Infinity)
    }
    expect(getProperty(plain, { 'delta.enableExpiredLogCleanup': 'no' }, 'delta.enableExpiredLogCleanup')).toBe(false)
  })

  test('the log must outlive removed files, checked only when one of the two is set', () => {
    expect(thrownBy(() => checkProperties(plain, { [FILES]: '31 days' }, {})).message).toBe(
      `${LOG} (interval 30 days) must be at least ${FILES} (interval 31 days). Set both together`,
    )
    expect(thrownBy(() => checkProperties(plain, { [LOG]: '2 days' }, {})).key).toBe(LOG)
    expect(checkProperties(plain, { [FILES]: '31 days' }, { [LOG]: '31 days' }).properties).toEqual({
      [FILES]: 'interval 31 days',
    })
    expect(checkProperties(plain, { owner: 'ana' }, { [LOG]: '1 day' }).properties).toEqual({ owner: 'ana' })
  })
})

describe('setting', () => {
  test.each<[string, ConfigValues[string], string, string]>([
    ['DELTA.appendonly', 'TRUE', 'delta.appendOnly', 'true'],
    ['delta.enableChangeDataCapture', true, 'delta.enableChangeDataFeed', 'true'],
    ['delta.isolationLevel', 'serializable', 'delta.isolationLevel', 'Serializable'],
    ['delta.targetFileSize', '32mb', 'delta.targetFileSize', '33554432'],
    [FILES, 'interval 14 days', FILES, 'interval 14 days'],
    [FILES, '14 DAYS', FILES, 'interval 14 days'],
    [FILES, '1 day 12 hours', FILES, 'interval 36 hours'],
    ['Delta.Feature.rowTracking', 'supported', 'delta.feature.rowTracking', 'supported'],
    ['delta.minwriterversion', 7, 'delta.minWriterVersion', '7'],
    ['delta.constraints.Positive', 'id > 0', 'delta.constraints.Positive', 'id > 0'],
    ['delta.autoOptimize.autoCompact', false, 'delta.autoOptimize.autoCompact', 'false'],
    ['delta.autoOptimize.autoCompact', 'Auto', 'delta.autoOptimize.autoCompact', 'true'],
    ['delta.autoOptimize.autoCompact', 'legacy', 'delta.autoOptimize.autoCompact', 'true'],
    ['__proto__', ' Mine ', '__proto__', ' Mine '],
  ])('%s = %j is stored as %s = %j', (key, value, storedKey, stored) => {
    const { properties, warnings } = checkProperties(plain, { [key]: value }, {})
    expect([Object.entries(properties), warnings]).toEqual([[[storedKey, stored]], []])
  })

  test.each<[ConfigValues, string, string]>([
    [{ 'delta.apendOnly': true }, 'INVALID_CONFIG', "Did you mean 'delta.appendOnly'?"],
    [{ 'delta.checkpointInterval': 0 }, 'INVALID_CONFIG', 'from 1'],
    [{ 'delta.columnMapping.mode': 'names' }, 'INVALID_CONFIG', 'one of none, name, id'],
    [{ 'delta.columnMapping.maxColumnId': 3 }, 'INVALID_CONFIG', 'cannot be set'],
    [{ [FILES]: '59 minutes' }, 'INVALID_CONFIG', 'at least 1 hour'],
    [{ 'delta.appendOnly': true, 'delta.appendonly': false }, 'INVALID_CONFIG', 'given twice'],
    [{ 'delta.ignoreProtocolDefaults': true }, 'UNSUPPORTED_FEATURE', 'does not support'],
    [{ 'delta.universalFormat.enabledFormats': 'hudi' }, 'INVALID_CONFIG', 'must be iceberg'],
    [{ 'delta.universalformat.config.x': 'y' }, 'UNSUPPORTED_FEATURE', 'does not support'],
  ])('%j is refused', (given, code, message) => {
    expect(thrownBy(() => checkProperties(plain, given, {}))).toMatchObject({
      code,
      message: expect.stringContaining(message),
    })
  })

  test('keys that look meant to act, but will not, are stored with a warning', () => {
    const session = createSession({ 'spark.databricks.delta.allowArbitraryProperties.enabled': true })
    const given = { 'delta.mine': '1', appendOnly: 'true', 'silt.threads': '2' }
    const { properties, warnings } = checkProperties(session, given, {})
    expect(properties).toEqual(given)
    expect(warnings.map(({ code }) => code)).toEqual(Array(3).fill('IGNORED_PROPERTY'))
  })
})
