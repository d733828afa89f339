// Each engine alters one of two equal tables. They must end with the same definition, and Spark must go on with ours.
import { cpSync } from 'node:fs'
import {
  addColumns,
  addConstraint,
  addFeature,
  alterColumn,
  deltaTable,
  dropColumns,
  dropConstraint,
  history,
  renameColumn,
  setProperties,
  unsetProperties,
  write,
} from 'siltlake'
import { expect, test } from 'vitest'
import { date, decimal, expectRows, expectSameRows, newTable, ref, spark, WITHOUT_DELTA_RS } from '../harness/index.ts'

const SCHEMA =
  'id bigint NOT NULL, n int, f float, price decimal(5,2), day date, box struct<a:smallint,b:string>, list array<int>'
const ROW = {
  id: 1n,
  n: -5,
  f: Math.fround(0.1),
  price: decimal('-1.25'),
  day: date('1969-12-31'),
  box: { a: 7, b: 'b' },
  list: [1, null],
}

type Change = [clause: string, ours: (table: string) => Promise<unknown>]

const CASES: { name: string; properties?: Record<string, string>; changes: Change[] }[] = [
  {
    name: 'properties and features',
    properties: { team: 'data' },
    changes: [
      [
        "SET TBLPROPERTIES ('delta.enableChangeDataFeed' = 'true', 'delta.logRetentionDuration' = 'interval 60 days')",
        (t) =>
          setProperties(t, { 'delta.enableChangeDataFeed': 'true', 'delta.logRetentionDuration': 'interval 60 days' }),
      ],
      ["UNSET TBLPROPERTIES ('team')", (t) => unsetProperties(t, ['team'])],
      ["SET TBLPROPERTIES ('delta.feature.deletionVectors' = 'supported')", (t) => addFeature(t, 'deletionVectors')],
    ],
  },
  {
    name: 'adding, moving and commenting on columns',
    changes: [
      [
        "ADD COLUMNS (extra string COMMENT 'more' FIRST)",
        (t) => addColumns(t, "extra string COMMENT 'more'", { position: 'first' }),
      ],
      ['ADD COLUMNS (box.c date AFTER a)', (t) => addColumns(t, 'c date', { parent: 'box', position: { after: 'a' } })],
      ['ALTER COLUMN n AFTER day', (t) => alterColumn(t, 'n', { position: { after: 'day' } })],
      ["ALTER COLUMN box.b COMMENT 'bee'", (t) => alterColumn(t, ['box', 'b'], { comment: 'bee' })],
      ['ALTER COLUMN id DROP NOT NULL', (t) => alterColumn(t, 'id', { nullable: true })],
    ],
  },
  {
    name: 'renaming and dropping columns',
    changes: [
      [
        "SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name')",
        (t) => setProperties(t, { 'delta.columnMapping.mode': 'name' }),
      ],
      ['RENAME COLUMN box.a TO `a b`', (t) => renameColumn(t, ['box', 'a'], 'a b')],
      ['DROP COLUMNS (n, box.b)', (t) => dropColumns(t, ['n', ['box', 'b']])],
      ['ADD COLUMNS (n string)', (t) => addColumns(t, 'n string')],
    ],
  },
  {
    name: 'widening',
    properties: { 'delta.enableTypeWidening': 'true', 'delta.feature.timestampNtz': 'supported' },
    changes: [
      ['ALTER COLUMN n TYPE decimal(12,2)', (t) => alterColumn(t, 'n', { type: 'decimal(12,2)' })],
      ['ALTER COLUMN f TYPE double', (t) => alterColumn(t, 'f', { type: 'double' })],
      ['ALTER COLUMN price TYPE decimal(30,4)', (t) => alterColumn(t, 'price', { type: 'decimal(30,4)' })],
      ['ALTER COLUMN day TYPE timestamp_ntz', (t) => alterColumn(t, 'day', { type: 'timestamp_ntz' })],
      ['ALTER COLUMN box.a TYPE double', (t) => alterColumn(t, ['box', 'a'], { type: 'double' })],
      ['ALTER COLUMN list.element TYPE bigint', (t) => alterColumn(t, ['list', 'element'], { type: 'bigint' })],
    ],
  },
  {
    name: 'constraints and defaults',
    properties: { 'delta.feature.allowColumnDefaults': 'supported' },
    changes: [
      ['ADD CONSTRAINT Positive CHECK (id > 0)', (t) => addConstraint(t, 'Positive', 'id > 0')],
      ['ADD CONSTRAINT small CHECK (id < 2)', (t) => addConstraint(t, 'small', 'id < 2')],
      ['DROP CONSTRAINT small', (t) => dropConstraint(t, 'small')],
      ['ALTER COLUMN n SET DEFAULT 42', (t) => alterColumn(t, 'n', { default: '42' })],
    ],
  },
]

async function definitionOf(table: string) {
  const { schema, properties, protocol, features } = await deltaTable(table).snapshot()
  return {
    // New columns get random physical names.
    schema: JSON.parse(JSON.stringify(schema).replaceAll(/col-[\da-f-]{36}/g, 'col-uuid')),
    properties,
    versions: [protocol.minReaderVersion, protocol.minWriterVersion],
    features: features.toSorted(),
    operations: (await history(table)).map(({ operation }) => operation),
  }
}

test.for(CASES)('$name', async ({ properties, changes }) => {
  const [ours, theirs] = [newTable(), newTable()]
  await write(ours, [ROW], { schema: SCHEMA, properties })
  cpSync(ours, theirs, { recursive: true })
  for (const [clause, change] of changes) {
    await change(ours)
    await spark.sql(`ALTER TABLE ${ref(theirs)} ${clause}`)
  }
  expect(await definitionOf(ours)).toEqual(await definitionOf(theirs))

  await spark.append(ours, [{ id: 2n }])
  await write(theirs, [{ id: 2n }])
  const rows = await expectSameRows(theirs, { readers: WITHOUT_DELTA_RS })
  expect(rows).toHaveLength(2)
  await expectRows(ours, rows, { readers: WITHOUT_DELTA_RS })
})

test('Spark enforces a NOT NULL that Siltlake set', async () => {
  const table = newTable()
  await write(table, [{ id: 1n }])
  await alterColumn(table, 'id', { nullable: false })
  await expect(spark.append(table, [{ id: null }])).rejects.toThrow(/NOT.NULL/)
})

test('row tracking that Siltlake turns on gives the existing rows ids', async () => {
  const table = newTable()
  await write(table, [{ id: 1n }, { id: 2n }])
  await write(table, [{ id: 3n }])
  await setProperties(table, { 'delta.enableRowTracking': 'true' })
  await spark.append(table, [{ id: 4n }])
  expect(await spark.read(table, { columns: 'count(DISTINCT _metadata.row_id) AS n' })).toEqual([{ n: 4n }])
})
