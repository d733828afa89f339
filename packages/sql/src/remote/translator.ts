import { DeltaError, formatPath, getOwn, isList } from '@siltlake/core/internal'
import { parseWhole, requireParam } from '@siltlake/expr/internal'
import type { Name, TimeTravel } from '../syntax/statements.ts'
import { type Edit, expressionText, quoteName, quoteString, type SqlText, wholeText } from '../syntax/text.ts'
import { findReferences, type Reference } from './references.ts'

/** What a name stands for: a table as Spark is to name it, or a view's query. A view looks its own names up in its own way. */
export type Named =
  | { readonly kind: 'table'; readonly text: string }
  | { readonly kind: 'view'; readonly text: string; readonly columns?: readonly string[]; readonly find: Finder }

export type Finder = (name: Name) => Promise<Named>

const MOST_VIEWS = 1000

/** Rewrites the parts of one statement for Spark, which knows nothing of the catalog: tables become paths, and views subqueries. */
export class Translator {
  /** The parameters that the rewritten text has, each by name. */
  readonly params: Record<string, unknown>
  readonly #given: Readonly<Record<string, unknown>>
  readonly #find: Finder
  #ctes = new Set<string>()
  #views = 0

  /** `given` has the statement's parameters, the positional ones by their numbers. */
  constructor(find: Finder, given: Readonly<Record<string, unknown>>) {
    this.#find = find
    this.#given = given
    this.params = Object.fromEntries(Object.entries(given).map(([name, value]) => [markerName(name), value]))
  }

  /** A table that is the subject of a statement. */
  async table(name: Name, find = this.#find): Promise<string> {
    const named = await find(name)
    if (named.kind === 'table') return named.text
    const table = formatPath(name)
    throw new DeltaError('INVALID_ARGUMENT', `${table} is a view, but a table is needed here`, { table })
  }

  /** A query or an expression; or with `relation`, what a FROM clause takes, which gets no alias. */
  text(sql: SqlText, kind?: 'relation'): Promise<string> {
    const references = findReferences(sql, new Set(this.#ctes), kind)
    const isWhole = (reference: Reference): boolean => kind === 'relation' && reference.start === sql.start
    return this.#rewrite(
      sql,
      references.map((each) => (isWhole(each) ? { ...each, aliasAt: undefined } : each)),
      this.#find,
    )
  }

  /** The WITH clause before a change, whose names hold for the texts that follow. */
  ctes(sql: SqlText): Promise<string> {
    return this.#rewrite(sql, findReferences(sql, this.#ctes), this.#find)
  }

  async travel({ version, timestamp }: TimeTravel): Promise<string> {
    if (version !== undefined)
      return ` VERSION AS OF ${typeof version === 'number' ? version : this.#version(await this.text(version))}`
    if (timestamp === undefined) return ''
    return ` TIMESTAMP AS OF ${typeof timestamp === 'string' ? quoteString(timestamp) : await this.text(timestamp)}`
  }

  /** Spark takes no marker for a version. */
  #version(text: string): string {
    const value = getOwn(this.params, /^\s*:(\w+)\s*$/.exec(text)?.[1] ?? '')
    return typeof value === 'bigint' || Number.isSafeInteger(value) ? String(value) : text
  }

  async #rewrite(sql: SqlText, references: readonly Reference[], find: Finder): Promise<string> {
    const edits: Edit[] = []
    for (const reference of references) edits.push(...(await this.#edits(sql, reference, find)))
    const markers = sql.markers.map(({ start, end, number }) => ({ start, end, text: ` :${markerName(`${number}`)} ` }))
    return expressionText(sql, [...edits, ...markers])
  }

  async #edits(sql: SqlText, reference: Reference, find: Finder): Promise<Edit[]> {
    const { start, end } = reference
    if (reference.kind === 'list') {
      const name = String(sql.markers.find((marker) => marker.start === start)?.number ?? reference.name)
      return this.#members(name).map((text) => ({ start, end, text }))
    }
    if (reference.kind === 'changes') {
      const name = parseWhole(reference.text, (cursor) => cursor.path())
      return [{ start, end, text: quoteString(await this.table(name, find)) }]
    }
    const { name, travel, aliasAt, lead } = reference
    const when = await this.travel(travel)
    const named = await find(name)
    const relation =
      named.kind === 'view' && !when ? await this.#view(named) : await this.table(name, () => Promise.resolve(named))
    const alias =
      aliasAt === undefined ? [] : [{ start: aliasAt, end: aliasAt, text: ` AS ${quoteName(name[name.length - 1])} ` }]
    return [{ start, end, text: ` ${lead}${relation}${when}` }, ...alias]
  }

  async #view({ text, columns, find }: Named & { kind: 'view' }): Promise<string> {
    if (++this.#views > MOST_VIEWS)
      throw new DeltaError('LIMIT_EXCEEDED', `A statement on Spark uses views at most ${MOST_VIEWS} times`)
    const sql = wholeText(text)
    const query = `(${await this.#rewrite(sql, findReferences(sql, new Set()), find)}\n)`
    return columns ? `(SELECT * FROM ${query} AS v(${columns.map((column) => quoteName(column)).join(', ')}))` : query
  }

  /** Spark takes no array as the list of IN, so each member gets a marker. Gives nothing for other values. */
  #members(name: string): string[] {
    const value = requireParam(this.#given, name)
    if (!isList(value) && !(value instanceof Set)) return []
    const markers = Array.from(value as Iterable<unknown>, (member, at) => {
      const marker = `${markerName(name)}__${at}`
      this.params[marker] = member ?? null
      return `:${marker}`
    })
    if (value instanceof Set) this.params[markerName(name)] = [...value]
    return [markers.join(', ') || 'SELECT NULL WHERE false']
  }
}

function markerName(name: string): string {
  return /^\d+$/.test(name) ? `__${name}` : name
}
