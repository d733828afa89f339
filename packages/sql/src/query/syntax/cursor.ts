import { checkNesting, type Token, TokenCursor, tokenize } from '@siltlake/expr/internal'

/** Where the text names a table. */
export interface TableMention {
  readonly parts: readonly string[]
  readonly start: number
  readonly end: number
  aliased: boolean
}

const STARTS = new Set(['SELECT', 'WITH', 'VALUES', 'FROM', 'TABLE', 'PIVOT', 'UNPIVOT'])
const CONTINUES = new Set(['UNION', 'EXCEPT', 'INTERSECT', 'MINUS', 'ORDER', 'LIMIT', 'OFFSET', ')'])

/** Words that are never an alias that lacks its AS. */
const RESERVED = new Set(
  `FROM WHERE GROUP HAVING WINDOW QUALIFY ORDER SORT CLUSTER DISTRIBUTE LIMIT OFFSET FETCH UNION EXCEPT INTERSECT MINUS
  SELECT ON USING JOIN INNER CROSS LEFT RIGHT FULL SEMI ANTI NATURAL ASOF POSITIONAL LATERAL TABLESAMPLE PIVOT UNPIVOT
  COLLATE INTO`.split(/\s+/),
)

/** A position in a query, with what has been met so far. */
export class QueryCursor extends TokenCursor {
  readonly mentions: TableMention[] = []
  /** The lower-case names of the CTEs in scope. */
  readonly cteNames: string[] = []
  /** Named parameters, and the numbers of positional ones, in order. */
  readonly parameters = new Set<string | number>()
  questionMarks = 0

  constructor(sql: string) {
    super(sql, tokenize(sql).map(namesInDoubleQuotes(sql)).flatMap(joinArrows))
  }

  /** Whether a whole query starts here, and not an expression or a join that starts with one. */
  seesQuery(ahead = 0): boolean {
    let open = 0
    while (this.peek(ahead + open).key === '(') checkNesting(++open)
    let at = ahead + open
    if (this.peek(at).key.endsWith('PIVOT') && !this.seesName(at + 1) && this.peek(at + 1).key !== '(') return false
    if (!STARTS.has(this.peek(at).key) || /^[),.=<>]/.test(this.peek(at + 1).key)) return false
    for (let depth = 0; open > 0 && this.peek(at).kind !== 'end'; at++) {
      const { key } = this.peek(at)
      if (key === '(') depth++
      else if (key === ')' && depth > 0) depth--
      else if (key === ')' && CONTINUES.has(this.peek(at + 1).key)) open--
      else if (key === ')') return false
    }
    return true
  }

  seesAlias(): boolean {
    return this.seesName() && !RESERVED.has(this.peek().key)
  }

  seesDoubleQuotes(): boolean {
    return this.sql[this.peek().start] === '"'
  }

  parenthesised<T>(read: () => T): T {
    this.expect('(')
    const result = this.nested(read)
    this.expect(')')
    return result
  }

  names(): string[] {
    return this.parenthesised(() => this.list(() => (this.seesDoubleQuotes() ? this.next().text : this.name())))
  }
}

/** `->>` is one token here, and two in Spark. */
function joinArrows(token: Token, index: number, tokens: readonly Token[]): Token[] {
  const isArrow = (at: number): boolean =>
    tokens[at]?.key === '->' && tokens[at + 1].key === '>' && tokens[at].end === tokens[at + 1].start
  if (isArrow(index)) return [{ ...token, text: '->>', key: '->>', end: token.end + 1 }]
  return isArrow(index - 1) ? [] : [token]
}

/** Double quotes make a string, as in Spark, but a name where no string can stand. */
function namesInDoubleQuotes(sql: string): (token: Token, index: number, tokens: readonly Token[]) => Token {
  return (token, index, tokens) => {
    if (sql[token.start] !== '"') return token
    const [before, after] = [tokens[index - 1]?.key, tokens[index + 1].key]
    if (before !== 'AS' && before !== '.' && after !== '.') return token
    return { ...token, kind: 'quoted', text: sql.slice(token.start + 1, token.end - 1).replaceAll('""', '"') }
  }
}
