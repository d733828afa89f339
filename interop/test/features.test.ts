// Each table feature, with Spark and Siltlake taking turns at one table. Either may go first.
import { collect } from '@siltlake/testkit'
import {
  addConstraint,
  alterColumn,
  beginTransaction,
  deltaTable,
  describeTable,
  history,
  renameColumn,
  type Row,
  scan,
  setProperties,
  write,
} from 'siltlake'
import { describe, expect, test } from 'vitest'
import {
  date,
  decimal,
  type Definition,
  expectRows,
  expectUnordered,
  instant,
  ITEMS,
  items,
  literal,
  logFiles,
  newTable,
  ref,
  siltlake,
  spark,
  truncateLog,
  wallClock,
  WITHOUT_DELTA_RS,
} from '../harness/index.ts'

type Step = (table: string) => Promise<unknown>

interface Case extends Partial<Definition> {
  readonly name: string
  /** The feature that the protocol must end with, if not `name`. */
  readonly feature?: string | null
  /** In place of the engine's `create`. */
  readonly create?: { readonly spark?: Step; readonly siltlake?: Step }
  /** What the first engine does after it has written items 1 to 4. */
  readonly change?: { readonly spark?: Step; readonly siltlake?: Step }
  /** The values to write beside an item's own. */
  readonly extra?: (id: bigint) => Row
  /** What is read of a row that was written, or nothing if it has gone. */
  readonly read?: (row: Row & { id: bigint }) => Row | undefined
  readonly columns?: string
  /** A row that both engines must refuse. */
  readonly refused?: Row
  readonly check?: Step
  readonly withoutDeltaRs?: true
}

const REFUSAL = /constraint|invariant|NOT NULL|generated|identity/i

const supported = (feature: string) => ({ [`delta.feature.${feature}`]: 'supported' })
const alter = (clause: string) => (table: string) => spark.sql(`ALTER TABLE ${ref(table)} ${clause}`)
const snapshotOf = (table: string) => deltaTable(table).snapshot()

async function commitDomain(table: string) {
  const txn = await beginTransaction(table)
  await txn.commit({
    operation: 'SET DOMAIN',
    actions: [{ kind: 'domainMetadata', domain: 'app', configuration: '{"a":1}', removed: false }],
  })
}

const INVARIANT = { 'delta.invariants': JSON.stringify({ expression: { expression: 'id < 100' } }) }
const INVARIANT_FIELDS = [
  { name: 'id', type: 'long', nullable: true, metadata: INVARIANT },
  { name: 'name', type: 'string', nullable: true, metadata: {} },
  { name: 'part', type: 'string', nullable: true, metadata: {} },
] as const

function columnMapping(mode: string): Case {
  return {
    name: `columnMapping by ${mode}`,
    feature: 'columnMapping',
    schema: `${ITEMS}, \`a b,c\` struct<\`x=y\`:array<struct<z:bigint>>>, old bigint`,
    partitionBy: ['part'],
    properties: { 'delta.columnMapping.mode': mode },
    extra: (id) => ({ 'a b,c': { 'x=y': [{ z: id }] }, [id < 5n ? 'old' : 'renamed']: -id }),
    change: {
      spark: alter('RENAME COLUMN old TO renamed'),
      siltlake: (table) => renameColumn(table, 'old', 'renamed'),
    },
    read: ({ old: _old, ...row }) => ({ ...row, renamed: -row.id }),
  }
}

function v2Checkpoint(format: string): Case {
  const setting = 'spark.databricks.delta.checkpointV2.topLevelFileFormat'
  return {
    name: `v2Checkpoint, Spark's as ${format}`,
    feature: 'v2Checkpoint',
    properties: { 'delta.checkpointPolicy': 'v2' },
    async check(table) {
      await spark.sql(`SET ${setting} = ${format}`)
      await spark.checkpoint(table).finally(() => spark.sql(`RESET ${setting}`))
      const { version } = await snapshotOf(table)
      await truncateLog(table, version)
      expect(logFiles(table)).toContainEqual(expect.stringMatching(`^0+${version}\\.checkpoint\\..{36}\\.${format}$`))
      await expectRows(table, items(1, 2, 3, 4, 5, 6, 7, 8), { readers: [siltlake] })
    },
  }
}

function rowTracking(name: string, properties = {}): Case {
  return {
    name,
    feature: 'rowTracking',
    properties: { 'delta.enableRowTracking': 'true', ...properties },
    async check(table) {
      const columns = 'id, _metadata.row_id, _metadata.row_commit_version'
      const before = await spark.read(table, { columns })
      expect(new Set(before.map((row) => row.row_id)).size).toBe(8)
      // Spark's rewrite stores the ids in the file, and Siltlake's must carry them on.
      await spark.sql(`DELETE FROM ${ref(table)} WHERE id = 1`)
      await write(table, items(2, 6), { mode: 'overwrite', replaceWhere: 'id IN (2, 6)' })
      const after = await spark.read(table, { columns })
      const untouched = (rows: Row[]) => rows.filter(({ id }) => id !== 1n && id !== 2n && id !== 6n)
      expectUnordered(untouched(after), untouched(before))
      expect(new Set([...before, ...after].map((row) => row.row_id)).size).toBe(10)
    },
  }
}

const CASES: Case[] = [
  {
    name: 'appendOnly',
    properties: { 'delta.appendOnly': 'true' },
    async check(table) {
      await expect(write(table, items(9), { mode: 'overwrite' })).rejects.toMatchObject({ code: 'APPEND_ONLY' })
      await expect(spark.sql(`DELETE FROM ${ref(table)}`)).rejects.toThrow(/APPEND_ONLY/)
    },
  },
  {
    name: 'invariants',
    create: {
      spark: (table) => spark.createFromFields(table, [...INVARIANT_FIELDS]),
      siltlake: (table) => {
        const fields = INVARIANT_FIELDS.map((field) => ({ ...field, type: { kind: field.type } }))
        return write(table, [], { schema: { kind: 'struct', fields } })
      },
    },
    refused: items(100)[0],
  },
  {
    name: 'NOT NULL',
    feature: 'invariants',
    schema: 'id bigint NOT NULL, name string, part string',
    refused: { id: null, name: 'x', part: 'odd' },
  },
  {
    name: 'checkConstraints',
    change: {
      spark: alter("ADD CONSTRAINT Named CHECK (name LIKE 'item %' AND id < 100)"),
      siltlake: (table) => addConstraint(table, 'Named', "name LIKE 'item %' AND id < 100"),
    },
    refused: items(100)[0],
  },
  {
    name: 'generatedColumns',
    schema: `${ITEMS}, at timestamp, day date GENERATED ALWAYS AS (CAST(at AS DATE)), twice bigint GENERATED ALWAYS AS (id * 2)`,
    partitionBy: ['day'],
    extra: (id) => ({ at: instant(`2024-03-0${id}T23:59:59.999999`) }),
    read: (row) => ({ ...row, day: date(`2024-03-0${row.id}`), twice: row.id * 2n }),
    refused: { ...items(9)[0], at: null, twice: 1n },
  },
  {
    name: 'identityColumns',
    schema: `${ITEMS}, serial bigint GENERATED ALWAYS AS IDENTITY (START WITH -10 INCREMENT BY -5)`,
    columns: 'id, name, part',
    refused: { ...items(9)[0], serial: 1n },
    async check(table) {
      const serials = (await siltlake.read(table)).map(({ serial }) => serial as bigint)
      expect(new Set(serials).size).toBe(8)
      expect(serials.filter((serial) => serial > -10n || serial % 5n !== 0n)).toEqual([])
    },
  },
  {
    name: 'allowColumnDefaults',
    schema: `${ITEMS}, price decimal(5,2) DEFAULT 1.5, note string DEFAULT 'n' || 'a'`,
    properties: supported('allowColumnDefaults'),
    read: (row) => ({ ...row, price: decimal('1.50'), note: 'na' }),
  },
  columnMapping('name'),
  columnMapping('id'),
  {
    name: 'deletionVectors',
    properties: { 'delta.enableDeletionVectors': 'true' },
    change: {
      spark: (table) => spark.sql(`DELETE FROM ${ref(table)} WHERE id = 2`),
      siltlake: (table) => write(table, [], { mode: 'overwrite', replaceWhere: 'id = 2' }),
    },
    read: (row) => (row.id === 2n ? undefined : row),
    async check(table) {
      const files = await collect((await snapshotOf(table)).files())
      expect(files.filter((file) => file.deletionVector)).toHaveLength(1)
    },
  },
  {
    name: 'timestampNtz',
    schema: `${ITEMS}, clock timestamp_ntz`,
    extra: (id) => ({ clock: wallClock(`2024-03-10T02:30:00.00000${id}`) }),
  },
  {
    name: 'typeWidening',
    schema: `${ITEMS}, n int`,
    properties: { 'delta.enableTypeWidening': 'true' },
    extra: (id) => ({ n: id < 5n ? -id : id << 40n }),
    change: {
      spark: alter('ALTER COLUMN n TYPE bigint'),
      siltlake: (table) => alterColumn(table, 'n', { type: 'bigint' }),
    },
    withoutDeltaRs: true,
  },
  {
    name: 'domainMetadata',
    properties: supported('domainMetadata'),
    // Spark has no statement that sets a domain of the user's own.
    change: { spark: commitDomain, siltlake: commitDomain },
    check: async (table) => expect((await snapshotOf(table)).domainMetadata('app')).toBe('{"a":1}'),
  },
  rowTracking('rowTracking'),
  rowTracking('rowTracking with deletion vectors', { 'delta.enableDeletionVectors': 'true' }),
  rowTracking('rowTracking with column mapping', { 'delta.columnMapping.mode': 'id' }),
  {
    name: 'inCommitTimestamp',
    change: {
      spark: alter("SET TBLPROPERTIES ('delta.enableInCommitTimestamps' = 'true')"),
      siltlake: (table) => setProperties(table, { 'delta.enableInCommitTimestamps': 'true' }),
    },
    async check(table) {
      const theirs = await spark.query(`DESCRIBE HISTORY ${ref(table)}`)
      expect((await history(table)).map(({ timestamp }) => timestamp)).toEqual(theirs.map(({ timestamp }) => timestamp))
    },
  },
  v2Checkpoint('json'),
  v2Checkpoint('parquet'),
  { name: 'vacuumProtocolCheck', properties: supported('vacuumProtocolCheck') },
  { name: 'checkpointProtection', properties: supported('checkpointProtection') },
  {
    name: 'materializePartitionColumns',
    partitionBy: ['part'],
    properties: supported('materializePartitionColumns'),
    async check(table) {
      const conf = { 'spark.databricks.delta.formatCheck.enabled': 'false' }
      const stored = await spark.query(`SELECT id, name, part FROM parquet.\`${table}/part=odd/*.parquet\``, conf)
      expectUnordered(stored, items(1, 3, 5, 7))
    },
  },
  {
    name: 'clustering',
    create: {
      spark: (table) => spark.sql(`CREATE TABLE ${ref(table)} (${ITEMS}) USING delta CLUSTER BY (id)`),
    },
    // Siltlake appends to clustered tables, and leaves choosing their columns to Spark.
    change: { siltlake: alter('CLUSTER BY (id)') },
    async check(table) {
      await spark.sql(`OPTIMIZE ${ref(table)}`)
      expect(await describeTable(table)).toMatchObject({ clusteringColumns: ['id'], numFiles: 1 })
    },
  },
  {
    name: 'changeDataFeed',
    properties: { 'delta.enableChangeDataFeed': 'true' },
    async check(table) {
      const inserts = (version: bigint, ...ids: number[]) =>
        items(...ids).map((row) => ({ ...row, _change_type: 'insert', _commit_version: version }))
      expectUnordered(await spark.changes(table, 2), [...inserts(2n, 5, 6), ...inserts(3n, 7, 8)])
    },
  },
  { name: 'void columns', feature: null, schema: `${ITEMS}, nothing void`, read: (row) => ({ ...row, nothing: null }) },
  {
    name: 'struct-only statistics',
    feature: null,
    properties: { 'delta.checkpoint.writeStatsAsJson': 'false', 'delta.checkpoint.writeStatsAsStruct': 'true' },
    check: async (table) =>
      expect((await scan(table, { where: 'id = 5' }).explain()).files).toEqual({ total: 3, read: 1 }),
  },
]

const TURNS = [
  { first: spark, second: siltlake, role: 'spark' },
  { first: siltlake, second: spark, role: 'siltlake' },
] as const

for (const {
  name,
  feature = name,
  schema = ITEMS,
  partitionBy,
  properties,
  read = (row: Row) => row,
  ...steps
} of CASES) {
  const rowsOf = (...ids: number[]) =>
    items(...ids).map((row) => ({ ...row, ...steps.extra?.(row.id as bigint) }) as Row & { id: bigint })

  describe(name, () => {
    test.for(TURNS)('$first.name first', async ({ first, second, role }) => {
      const table = newTable()
      await (steps.create?.[role] ?? (() => first.create(table, { schema, partitionBy, properties })))(table)
      await first.append(table, rowsOf(1, 2, 3, 4))
      await steps.change?.[role]?.(table)

      await second.append(table, rowsOf(5, 6))
      await second.checkpoint(table)
      const { version } = await snapshotOf(table)
      await truncateLog(table, version)
      if (second === siltlake) {
        const sound = { version, checkpoint: version, lastCheckpoint: version, checksumVerified: true }
        expect(await spark.inspect(table)).toEqual(sound)
      }

      await first.append(table, rowsOf(7, 8))
      if (steps.refused) await expect(second.append(table, [steps.refused])).rejects.toThrow(REFUSAL)
      const expected = rowsOf(1, 2, 3, 4, 5, 6, 7, 8)
        .map(read)
        .filter((row) => row !== undefined)
      await expectRows(table, expected, { columns: steps.columns, readers: steps.withoutDeltaRs && WITHOUT_DELTA_RS })
      if (feature) expect((await snapshotOf(table)).features).toContain(feature)
      await steps.check?.(table)
    })
  })
}

describe('variantType', () => {
  const JSONS = ['{"a":[1,2.5,null],"b":{"c":"é"}}', '12345678901234567890.123', 'null', '"text"']

  test.for(TURNS)('$first.name first', async ({ first }) => {
    const table = newTable()
    const select = `SELECT bigint(pos) AS id, parse_json(col) AS v FROM posexplode(${literal(JSONS)})`
    const rows = [...(await spark.query(select)), { id: 4n, v: null }]
    await first.create(table, { schema: 'id bigint, v variant' })
    if (first === spark) await spark.sql(`INSERT INTO ${ref(table)} ${select}`)
    await siltlake.append(table, rows)
    await siltlake.checkpoint(table)
    await truncateLog(table, (await snapshotOf(table)).version)
    await spark.sql(`INSERT INTO ${ref(table)} ${select}`)

    const copies = [...(first === spark ? rows.slice(0, -1) : []), ...rows, ...rows.slice(0, -1)]
    await expectRows(table, copies, { readers: [siltlake] })
    const asJson = copies.map(({ id }) => ({ id, json: JSONS[Number(id)] ?? null }))
    await expectRows(table, asJson, { columns: 'id, to_json(v) AS json', readers: [spark] })
  })
})
