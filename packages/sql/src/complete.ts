// The words that could finish what has been typed.
import { formatPath } from '@siltlake/core/internal'
import { functionNames } from '@siltlake/expr/internal'
import { Gate } from './gate.ts'
import { settingsOf } from './run/settings.ts'
import type { SessionState } from './state.ts'
import { FIRST_WORDS } from './syntax/script.ts'

const KEYWORDS = `ADD AFTER ALL AND APPLY AS ASC BETWEEN BIGINT BINARY BOOLEAN BY CASCADE CASE CAST CHECK CLONE CLUSTER
  COLUMN COLUMNS COMMENT CONSTRAINT CREATE DATE DECIMAL DEEP DEFAULT DELETE DELTA DESC DETAIL DISTINCT DOUBLE DROP DRY
  ELSE END EVOLUTION EXISTS EXTENDED FALSE FEATURE FIRST FLOAT FROM FULL GENERATED GROUP HAVING HISTORY HOURS IDENTITY
  IF IN INNER INSERT INT INTO IS JOIN LEFT LIKE LIMIT LOCATION MATCHED NOT NULL OF ON OR ORDER OVERWRITE PARTITION
  PARTITIONED PARTITIONS PURGE RENAME REPLACE RETAIN RIGHT RUN SCHEMA SCHEMAS SELECT SET SHALLOW SOURCE STRING STRUCT
  TABLE TABLES TBLPROPERTIES TEMPORARY THEN TIMESTAMP TO TRUE TYPE UNION UNSET UPDATE USING VALUES VARIANT VERSION VIEW
  VIEWS WHEN WHERE WITH ZORDER AUDIT GRANTS GROUPS MODIFY OWNER PRINCIPAL PRIVILEGES SECRET SERVICE USAGE USER USERS`.split(
  /\s+/,
)

const AFTER_TABLE_WORD =
  /\b(?:FROM|JOIN|INTO|UPDATE|TABLE|VIEW|USING|CLONE|OVERWRITE|HISTORY|DETAIL|DESCRIBE|OPTIMI[SZ]E|VACUUM|RESTORE)\s+$/i
const WORD = /[\p{L}\p{N}_.]+/gu
const MOST_TABLES_READ = 8

export interface Completions {
  /** The end of the text, which each candidate would replace. */
  readonly word: string
  readonly candidates: readonly string[]
}

/** `after` is what follows the cursor, where the tables of a select list are. */
export async function complete(state: SessionState, before: string, after = ''): Promise<Completions> {
  const typed = before.slice(before.lastIndexOf(';') + 1)
  const word = typed.endsWith(typed.match(WORD)?.at(-1) ?? '\0') ? (typed.match(WORD)?.at(-1) as string) : ''
  const all = await wordsAfter(state, typed.slice(0, typed.length - word.length), word, after)
  const fitting = all.filter((candidate) => candidate.toLowerCase().startsWith(word.toLowerCase()))
  return { word, candidates: [...new Set(fitting)].sort() }
}

async function wordsAfter(state: SessionState, head: string, word: string, after: string): Promise<readonly string[]> {
  const asTyped = (words: readonly string[]): readonly string[] =>
    /^[a-z]/.test(word) ? words.map((keyword) => keyword.toLowerCase()) : words
  if (head.trim() === '') return asTyped(FIRST_WORDS)
  if (/^\s*(?:RE)?SET\s+$/i.test(head)) return settingsOf(state.config).map(({ key }) => key)
  const gate = new Gate(state, new AbortController().signal)
  if (/^\s*USE\s+$/i.test(head)) return (await gate.visibleSchemas()).map(({ name }) => formatPath([name]))
  const entries = [...state.temporaryViews.values(), ...(await gate.visibleObjects())]
  const tables = entries.flatMap(({ schema, name }) => [
    ...(schema === '' || schema === state.currentSchema ? [formatPath([name])] : []),
    ...(schema !== '' && (schema !== state.currentSchema || word.includes('.')) ? [formatPath([schema, name])] : []),
  ])
  if (AFTER_TABLE_WORD.test(head) && tables.some((name) => name.startsWith(word.toLowerCase()))) return tables
  const qualifier = word.slice(0, word.lastIndexOf('.') + 1)
  const columns = (await columnsIn(gate, `${head} ${after}`)).map((name) => qualifier + name)
  return word === ''
    ? columns
    : [...columns, ...asTyped(KEYWORDS), ...functionNames().filter((name) => /^\w+$/.test(name))]
}

/** The columns of every table that the text mentions. */
async function columnsIn(gate: Gate, text: string): Promise<string[]> {
  const known = new Set((await gate.visibleObjects()).map(({ name }) => name))
  const names = [...new Set(text.toLowerCase().match(WORD))].map((name) => name.split('.'))
  const read = async (name: string[]): Promise<string[]> => {
    const { schema } = await gate.pin(await gate.table(name, 'describe'))
    return schema.fields.map((column) => formatPath([column.name]))
  }
  const mentioned = names.filter((name) => known.has(name[name.length - 1])).slice(0, MOST_TABLES_READ)
  return (await Promise.allSettled(mentioned.map(read))).flatMap((each) =>
    each.status === 'fulfilled' ? each.value : [],
  )
}
