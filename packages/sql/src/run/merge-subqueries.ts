// A MERGE has its source already, so each subquery's answers become a parameter in which a row looks up its keys.
import { DeltaError, field, mapType, type Scalar, structType, toScalars } from '@siltlake/core/internal'
import { type Params, TypedValue } from '@siltlake/expr/internal'
import type { Merge, MergeClause } from '../syntax/statements.ts'
import { type Edit, queryText, quoteName, type Subquery } from '../syntax/text.ts'
import type { StatementContext } from './context.ts'
import type { Side, Sides } from './merge.ts'
import { type Rows, withRows } from './sources.ts'
import { keysAmong, outerNames, standsAlone, subqueryText } from './subqueries.ts'

/** How many tuples of keys may have an answer other than that of no match. Values are searched in turn, so they must be fewer. */
const MOST_ANSWERS = { exists: 1_000_000, in: 1_000_000, scalar: 10_000 }

interface LookUp {
  readonly text: string
  readonly params: Params
}

export async function lookUpSubqueries(
  statement: Merge,
  sides: Sides,
  context: StatementContext,
): Promise<{ edits: Edit[]; params: Params }> {
  const { on, clauses } = statement
  const { target, source } = sides
  const seen = { whenMatched: [source, target], whenNotMatched: [source], whenNotMatchedBySource: [target] }
  const uses = [
    ...on.subqueries.map((subquery) => ({ subquery, visible: seen.whenMatched, join: 'true' })),
    ...clauses.flatMap((clause) =>
      subqueriesOf(clause).map((subquery) => ({
        subquery,
        visible: seen[clause.list],
        join: on.subqueries.length > 0 ? 'true' : queryText(on),
      })),
    ),
  ]
  const [edits, params]: [Edit[], Params] = [[], {}]
  for (const [at, { subquery, visible, join }] of uses.entries()) {
    const { keys, query } = await answerQuery(subquery, visible, join, context)
    const lookUp = await withRows(context.query(query), (rows) => lookUpIn(rows, keys, subquery, `#${at}`))
    edits.push({ start: subquery.start, end: subquery.end, text: `(${lookUp.text})` })
    Object.assign(params, lookUp.params)
  }
  return { edits, params }
}

function subqueriesOf({ where, values }: MergeClause): Subquery[] {
  const fragments = [where ?? [], 'allBut' in values ? [] : values.map(({ value }) => value)].flat()
  return fragments.flatMap(({ subqueries }) => subqueries)
}

/** A query for the keys and then the subquery's value, over as few of the two sides as it needs. */
async function answerQuery(
  subquery: Subquery,
  visible: readonly Side[],
  join: string,
  context: StatementContext,
): Promise<{ keys: string[]; query: string }> {
  const names = await outerNames(subquery, context)
  const value = subqueryText(subquery)
  const over = (sides: readonly Side[]): { keys: string[]; query: string } => {
    const keys = sides.flatMap(({ alias, schema }) =>
      keysAmong(schema, names).map(({ name }) => quoteName(alias, name)),
    )
    if (keys.length === 0) return { keys, query: `SELECT ${value}` }
    const list = [...keys, value].map((each, at) => `${each} AS ${quoteName(`#${at}`)}`).join(', ')
    const from = sides.length === 1 ? sides[0].from : `${sides[0].from} JOIN ${sides[1].from} ON ${join}`
    const answer = quoteName(`#${keys.length}`)
    const isUsual =
      subquery.kind === 'scalar' ? `${answer} IS NULL` : `${answer} IS NOT DISTINCT FROM ${subquery.negated}`
    return { keys, query: `SELECT DISTINCT * FROM (SELECT ${list} FROM ${from}) AS answers WHERE NOT (${isUsual})` }
  }
  for (const side of visible.length > 1 ? visible : [])
    if (await standsAlone(over([side]).query, context)) return over([side])
  return over(visible)
}

async function lookUpIn(rows: Rows, keys: readonly string[], subquery: Subquery, name: string): Promise<LookUp> {
  const answers = await readAnswers(rows, MOST_ANSWERS[subquery.kind])
  const types = rows.schema.fields.map(({ type }) => type)
  const valueType = types[keys.length]
  const marker = `:${quoteName(name)}`
  if (keys.length === 0) return { text: marker, params: { [name]: new TypedValue(valueType, answers[0][0]) } }
  // In a struct, a null equals a null.
  const keyType = structType(keys.map((_, at) => field(`k${at}`, types[at])))
  const key = `named_struct(${keys.map((column, at) => `'k${at}', ${column}`).join(', ')})`
  if (subquery.kind === 'scalar') {
    const entries = answers.map((row) => [row.slice(0, -1), row[keys.length]])
    const params = { [name]: new TypedValue(mapType(keyType, valueType), entries) }
    return { text: `try_element_at(${marker}, ${key})`, params }
  }
  const keysWhere = (isNull: boolean): TypedValue[] =>
    answers
      .filter((row) => (row[keys.length] === null) === isNull)
      .map((row) => new TypedValue(keyType, row.slice(0, -1)))
  const not = subquery.negated ? 'NOT ' : ''
  return {
    text: `CASE WHEN ${key} IN (:${quoteName(`${name} null`)}) THEN NULL ELSE ${key} ${not}IN (${marker}) END`,
    params: { [name]: keysWhere(false), [`${name} null`]: keysWhere(true) },
  }
}

async function readAnswers({ batches }: Rows, most: number): Promise<Scalar[][]> {
  const answers: Scalar[][] = []
  for await (const { length, columns } of batches) {
    if (answers.length + length > most) {
      const message = `A subquery of this MERGE has answers for over ${most} distinct keys; move it into the source query`
      throw new DeltaError('LIMIT_EXCEEDED', message)
    }
    const values = columns.map(toScalars)
    for (let row = 0; row < length; row++) answers.push(values.map((column) => column[row]))
  }
  return answers
}
