// Statements in the spelling that Delta Spark takes.
import { tokenize } from '@siltlake/expr/internal'
import { notOnSpark } from '@siltlake/spark/internal'
import type {
  Alteration,
  Assignment,
  ColumnPath,
  Insert,
  Merge,
  MergeClause,
  PartitionValue,
  RowChange,
  StatementOf,
  Target,
} from '../syntax/statements.ts'
import { type Fragment, quoteName, quoteString, type SqlText, textOf } from '../syntax/text.ts'
import type { Translator } from './translator.ts'

/** Leaves out the clauses that are absent. */
export function clauses(...parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(' ')
}

export function pathList(paths: readonly (ColumnPath | string)[]): string {
  return `(${paths.map((path) => quoteName(...[path].flat())).join(', ')})`
}

async function listOf<Item>(
  items: readonly Item[],
  spell: (item: Item) => Promise<string>,
  separator = ', ',
): Promise<string> {
  const texts: string[] = []
  for (const item of items) texts.push(await spell(item))
  return texts.join(separator)
}

async function condition(to: Translator, word: string, where: Fragment | undefined): Promise<string | undefined> {
  return where && `${word} ${await to.text(where)}`
}

async function target(to: Translator, { name, alias }: Target): Promise<string> {
  return `${await to.table(name)} AS ${quoteName(alias ?? name[name.length - 1])}`
}

function assignments(to: Translator, set: readonly Assignment[]): Promise<string> {
  return listOf(set, async ({ column, value }) => `${quoteName(...column)} = ${await to.text(value)}`)
}

async function partitionClause(to: Translator, partition: readonly PartitionValue[]): Promise<string | false> {
  const spell = async ({ column, value }: PartitionValue): Promise<string> =>
    clauses(quoteName(column), await condition(to, '=', value))
  return partition.length > 0 && `PARTITION (${await listOf(partition, spell)})`
}

export async function insert(to: Translator, statement: Insert): Promise<string> {
  const { name, overwrite, partition, columns, replaceWhere, query } = statement
  if (statement.evolves)
    throw notOnSpark(
      'INSERT WITH SCHEMA EVOLUTION',
      'Set spark.databricks.delta.schema.autoMerge.enabled, or run it without an engine',
    )
  if (statement.replaceUsing) throw notOnSpark('INSERT … REPLACE USING')
  if (replaceWhere && columns) throw notOnSpark('REPLACE WHERE with a list of columns')
  return clauses(
    `INSERT ${overwrite ? 'OVERWRITE' : 'INTO'} ${await to.table(name)}`,
    await partitionClause(to, partition),
    columns === 'by name' ? 'BY NAME' : columns && pathList(columns),
    await condition(to, 'REPLACE WHERE', replaceWhere),
    await to.text(query.text),
  )
}

export async function rowChange(to: Translator, statement: RowChange): Promise<string> {
  const { kind, set, where } = statement
  const table = await target(to, statement)
  return clauses(
    kind === 'DELETE' ? `DELETE FROM ${table}` : `UPDATE ${table} SET ${await assignments(to, set)}`,
    await condition(to, 'WHERE', where),
  )
}

const WHEN = { whenMatched: 'MATCHED', whenNotMatched: 'NOT MATCHED', whenNotMatchedBySource: 'NOT MATCHED BY SOURCE' }

export async function merge(to: Translator, statement: Merge): Promise<string> {
  const { source, evolves, on } = statement
  const { alias = source.name?.at(-1), columns } = source
  const relation = await to.text(source.text, 'relation')
  // MERGE takes only a name or a query as its source, and no names for its columns.
  const query = clauses('SELECT * FROM', relation, columns && `AS s${pathList(columns)}`)
  return clauses(
    `MERGE ${evolves ? 'WITH SCHEMA EVOLUTION ' : ''}INTO ${await target(to, statement)} USING (${query})`,
    alias !== undefined && `AS ${quoteName(alias)}`,
    await condition(to, 'ON', on),
    await listOf(
      statement.clauses,
      async (clause) =>
        clauses(
          `WHEN ${WHEN[clause.list]}`,
          await condition(to, 'AND', clause.where),
          'THEN',
          await mergeAction(to, clause),
        ),
      ' ',
    ),
  )
}

async function mergeAction(to: Translator, { action, values }: MergeClause): Promise<string> {
  if (action === 'delete') return 'DELETE'
  if ('allBut' in values) {
    if (values.allBut.length > 0) throw notOnSpark('* EXCEPT in MERGE', 'Name the columns, or run it without an engine')
    return action === 'update' ? 'UPDATE SET *' : 'INSERT *'
  }
  if (action === 'update') return `UPDATE SET ${await assignments(to, values)}`
  return `INSERT ${pathList(values.map(({ column }) => column))} VALUES (${await listOf(values, ({ value }) => to.text(value))})`
}

export async function truncate(to: Translator, { name, partition }: StatementOf<'TRUNCATE'>): Promise<string> {
  if (partition.length > 0) throw notOnSpark('TRUNCATE of a partition of a Delta table', 'Use DELETE')
  return `TRUNCATE TABLE ${await to.table(name)}`
}

export async function optimize(
  to: Translator,
  { name, where, zOrderBy, full }: StatementOf<'OPTIMIZE'>,
): Promise<string> {
  return clauses(
    `OPTIMIZE ${await to.table(name)}`,
    full && 'FULL',
    await condition(to, 'WHERE', where),
    zOrderBy && `ZORDER BY ${pathList(zOrderBy)}`,
  )
}

export async function reorg(to: Translator, { name, where, apply }: StatementOf<'REORG'>): Promise<string> {
  if (apply !== 'purge') throw notOnSpark('REORG … APPLY (SHRED VARIANT)')
  return clauses(`REORG TABLE ${await to.table(name)}`, await condition(to, 'WHERE', where), 'APPLY (PURGE)')
}

export async function vacuum(
  to: Translator,
  { name, lite, retainHours, dryRun }: StatementOf<'VACUUM'>,
): Promise<string> {
  return clauses(
    `VACUUM ${await to.table(name)}`,
    lite && 'LITE',
    retainHours !== undefined && `RETAIN ${retainHours} HOURS`,
    dryRun && 'DRY RUN',
  )
}

export async function restore(to: Translator, statement: StatementOf<'RESTORE'>): Promise<string> {
  return `RESTORE TABLE ${await to.table(statement.name)} TO${await to.travel(statement)}`
}

export async function history(to: Translator, { name, limit }: StatementOf<'DESCRIBE HISTORY'>): Promise<string> {
  return clauses(`DESCRIBE HISTORY ${await to.table(name)}`, limit !== undefined && `LIMIT ${limit}`)
}

/** An alteration names no table, so it goes as it was written. */
export async function alterTable(
  to: Translator,
  { name, alteration }: StatementOf<'ALTER TABLE'>,
  source: SqlText,
): Promise<string> {
  checkAlteration(alteration)
  const table = await to.table(name)
  const text = textOf(source)
  const tokens = tokenize(text)
  if (tokens[0].key === 'ALTER') return `ALTER TABLE ${table} ${text.slice(tokens[1 + 2 * name.length].start)}`
  if (alteration.kind === 'comment')
    return `COMMENT ON TABLE ${table} IS ${alteration.comment === null ? 'NULL' : quoteString(alteration.comment)}`
  const [{ column, change }] = (alteration as Alteration & { kind: 'alter columns' }).columns
  return `ALTER TABLE ${table} ALTER COLUMN ${quoteName(...column)} COMMENT ${quoteString(change.comment ?? '')}`
}

function checkAlteration(alteration: Alteration): void {
  if (alteration.kind === 'add key') throw notOnSpark('primary, foreign or unique key')
  if (alteration.kind === 'set properties') checkProperties(alteration.properties)
}

export function checkProperties(properties: Readonly<Record<string, string>>): void {
  const asksForIceberg = ([key, value]: [string, string]): boolean =>
    /^delta\.universalFormat\.enabledFormats$/i.test(key) && /iceberg/i.test(value)
  if (Object.entries(properties).some(asksForIceberg))
    throw notOnSpark("USING ICEBERG, nor Siltlake's Iceberg metadata")
}
