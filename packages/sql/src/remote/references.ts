// Finds the tables in a query or an expression. Only the clauses that name tables are read, so all of Spark's SQL passes.
import { tokenize } from '@siltlake/expr/internal'
import { readName, readTimeTravel } from '../syntax/clauses.ts'
import { type Parser, parserFor } from '../syntax/parser.ts'
import type { Name, TimeTravel } from '../syntax/statements.ts'
import { type Span, type SqlText, textOf } from '../syntax/text.ts'

export type Reference =
  /** The span has the name and its time travel. Without an alias, one can go at `aliasAt`. */
  | (Span & {
      readonly kind: 'relation'
      readonly name: Name
      readonly travel: TimeTravel
      readonly aliasAt?: number
      readonly lead: string
    })
  /** The first argument of `table_changes`. */
  | (Span & { readonly kind: 'changes'; readonly text: string })
  /** The marker of `IN (:name)`. */
  | (Span & { readonly kind: 'list'; readonly name: string })

const words = (text: string): ReadonlySet<string> => new Set(text.split(' '))

const SET_OPERATORS = 'UNION EXCEPT INTERSECT MINUS'
const AFTER_FROM = `${SET_OPERATORS} SELECT WHERE GROUP HAVING QUALIFY WINDOW ORDER SORT CLUSTER DISTRIBUTE LIMIT OFFSET`
const ENDS_FROM = words(AFTER_FROM)
const NO_ALIAS = words(
  `${AFTER_FROM} JOIN INNER LEFT RIGHT FULL CROSS NATURAL SEMI ANTI ON USING LATERAL PIVOT UNPIVOT`,
)
const BEFORE_QUERY = words(`${SET_OPERATORS} ALL DISTINCT ( )`)
const TAKES_FROM = words('EXTRACT TRIM SUBSTRING SUBSTR OVERLAY')

/** `ctes` has the names, in lower case, that stand for no table. It gains those that the text defines at its top. */
export function findReferences(
  sql: SqlText,
  ctes: Set<string>,
  startsWith: 'relation' | 'other' = 'other',
): Reference[] {
  const tokens = tokenize(textOf(sql)).map((token) => ({
    ...token,
    start: token.start + sql.start,
    end: token.end + sql.start,
  }))
  const finder = new Finder(parserFor(sql.script, tokens.slice(0, -1)).parser)
  finder.level(ctes, startsWith === 'relation')
  return finder.found
}

class Finder {
  readonly found: Reference[] = []
  readonly #parser: Parser

  constructor(parser: Parser) {
    this.#parser = parser
  }

  /** Reads up to the parenthesis that closes this level. `caller` is the word before the one that opened it. */
  level(ctes: Set<string>, inFrom: boolean, caller = ''): void {
    const parser = this.#parser
    let [before, previous] = ['', '(']
    /** Whether a comma is followed by a relation, as it is not in VALUES or a LATERAL VIEW. */
    let commaJoins = false
    if (parser.accept('WITH')) this.#definitions(ctes)
    else if (inFrom) commaJoins = this.#relation(ctes)
    else if (caller === 'IN') this.#list()

    while (!parser.atEnd && !parser.sees(')')) {
      const isTableQuery =
        parser.sees('TABLE') && BEFORE_QUERY.has(previous) && parser.seesName(1) && parser.peek(1).key !== 'FROM'
      if (parser.sees('(') || isTableQuery) {
        if (isTableQuery) this.#table(ctes, parser.next().start)
        else this.#parentheses(ctes, false, previous)
        ;[before, previous] = [previous, ')']
        continue
      }
      const token = parser.next()
      const key = previous === '.' || previous === ':' ? '' : token.key
      const isOperand = TAKES_FROM.has(caller) || (previous === 'DISTINCT' && (before === 'IS' || before === 'NOT'))
      if ((key === 'FROM' && !isOperand) || key === 'JOIN' || (key === ',' && commaJoins)) {
        inFrom = true
        commaJoins = this.#relation(ctes)
      } else if (key === 'VIEW' && previous === 'LATERAL') inFrom = commaJoins = false
      else if (this.#endsFrom(key, previous)) inFrom = commaJoins = false
      else if (key === 'AS') commaJoins = inFrom
      ;[before, previous] = [previous, key]
    }
  }

  /** A clause's word may also be a column of a join's condition, as `offset` often is. */
  #endsFrom(key: string, previous: string): boolean {
    if (key === '>' && previous === '|') return true
    return ENDS_FROM.has(key) && !/^(?:ON|AND|OR|NOT|AS|[=<>+\-*/!]+)$/.test(previous)
  }

  #parentheses(ctes: ReadonlySet<string>, inFrom: boolean, caller?: string): void {
    this.#parser.expect('(')
    this.#parser.nested(() => this.level(new Set(ctes), inFrom, caller))
    this.#parser.expect(')')
  }

  #definitions(ctes: Set<string>): void {
    const parser = this.#parser
    const isRecursive = parser.seesName(1) && parser.peek(1).key !== 'AS' && parser.accept('RECURSIVE')
    parser.list(() => {
      const name = parser.name().toLowerCase()
      if (isRecursive) ctes.add(name)
      if (parser.sees('(') && !parser.seesQuery()) parser.group(() => parser.name())
      parser.skip('(')
      this.#parentheses(ctes, false)
      ctes.add(name)
    })
  }

  /** Says whether a comma after it would start another. */
  #relation(ctes: ReadonlySet<string>): boolean {
    const parser = this.#parser
    parser.accept('LATERAL')
    if (parser.accept('VALUES')) return false
    if (parser.sees('(')) this.#parentheses(ctes, parser.peek(1).key === '(' || !parser.seesQuery())
    else if (parser.sees('IDENTIFIER', '('))
      throw parser.unsupported('On Spark, IDENTIFIER takes only strings and :name parameters, joined by ||')
    else if (parser.sees('TABLE_CHANGES', '(')) this.#changes()
    else if (parser.seesName() && parser.peek(1).key !== '(') this.#table(ctes)
    return true
  }

  /** `keywordAt` is the start of the TABLE in a query `TABLE name`. */
  #table(ctes: ReadonlySet<string>, keywordAt?: number): void {
    const parser = this.#parser
    let [name, travel]: [Name, TimeTravel] = [[], {}]
    const { start, end } = parser.span(() => ([name, travel] = [readName(parser), readTimeTravel(parser)]))
    if (name.length === 1 && ctes.has(name[0].toLowerCase())) return
    const sample = parser.sees('TABLESAMPLE', '(') ? parser.span(() => this.#sample()) : undefined
    const hasAlias = parser.seesName() && !NO_ALIAS.has(parser.peek().key)
    const aliasAt = hasAlias ? undefined : (sample?.end ?? end)
    const lead = keywordAt === undefined ? '' : 'SELECT * FROM '
    this.found.push({ kind: 'relation', start: keywordAt ?? start, end, name, travel, aliasAt, lead })
  }

  #sample(): void {
    const parser = this.#parser
    do {
      parser.next()
      this.#parentheses(new Set(), false)
    } while (parser.sees('REPEATABLE', '('))
  }

  #changes(): void {
    const parser = this.#parser
    parser.next()
    const { kind, text, start, end } = parser.peek(1)
    if (kind !== 'string' || parser.peek(2).key !== ',')
      throw parser.unsupported("table_changes takes a table's name in quotes, then a version or time")
    this.found.push({ kind: 'changes', start, end, text })
  }

  #list(): void {
    const parser = this.#parser
    const [{ key, start }, { text, end }, after] = [0, 1, 2].map((ahead) => parser.peek(ahead))
    if (key === ':' && after.key === ')') this.found.push({ kind: 'list', start, end, name: text })
  }
}
