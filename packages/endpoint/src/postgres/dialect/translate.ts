import { DeltaError } from '@siltlake/core/internal'
import { type ParsedStatement, parseScript } from '@siltlake/sql/internal'
import { unsupported } from '../../errors.ts'
import { type Hints, rewriteCasts } from './casts.ts'
import { type CatalogFacts, isCatalogQuery, rewriteCatalogQuery } from './catalog-query.ts'
import { findsNothing, outputNames } from './catalog-shape.ts'
import { rewriteColumnTypes } from './column-types.ts'
import { type Command, type Declaration, readCommand, readDeclaration } from './commands.ts'
import { type Node, someNode, sqlOf, toNodes } from './nodes.ts'
import { requote } from './quoting.ts'

/** What a client's statement asks for. */
export type Request =
  | { readonly kind: 'blank' }
  | { readonly kind: 'command'; readonly command: Command }
  | { readonly kind: 'declare'; readonly cursor: Declaration; readonly query: SqlRequest }
  /** A query of the catalog for things that no workspace has. */
  | { readonly kind: 'nothing'; readonly names: readonly string[] }
  | SqlRequest

export interface SqlRequest {
  readonly kind: 'sql'
  readonly parsed: ParsedStatement
  /** The columns' names, where PostgreSQL's are not those that the query gives. */
  readonly names?: readonly string[]
}

export interface Translated {
  readonly request: Request
  readonly hints: Hints
  /** The highest number of a marker. */
  readonly markers: number
}

const MOST_MARKERS = 65_535

/** The statements of a client's text; a blank one if it has none. */
export function translate(text: string, facts: CatalogFacts): Translated[] {
  const statements = toNodes(requote(text))
  return (statements.length > 0 ? statements : [[]]).map((nodes) => {
    const hints: Hints = { types: new Map(), lists: new Set() }
    let markers = 0
    someNode(nodes, (node) => node.kind === 'marker' && (markers = Math.max(markers, Number(node.text))) < 0)
    if (markers > MOST_MARKERS)
      throw new DeltaError('LIMIT_EXCEEDED', `A statement has at most ${MOST_MARKERS} parameters`)
    return { request: requestOf(nodes, hints, facts), hints, markers }
  })
}

function requestOf(nodes: readonly Node[], hints: Hints, facts: CatalogFacts): Request {
  if (nodes.length === 0) return { kind: 'blank' }
  const [{ key: first }] = nodes
  const command = readCommand(first, sqlOf(nodes))
  if (command) return { kind: 'command', command }
  if (first === 'DECLARE') {
    const body = nodes.findIndex(({ key }) => key === 'FOR') + 1
    const cursor = readDeclaration(sqlOf(nodes.slice(0, body || undefined)))
    const query = body < nodes.length ? requestOf(nodes.slice(body), hints, facts) : undefined
    if (query?.kind === 'sql' && query.parsed.statement.kind === 'SELECT') return { kind: 'declare', cursor, query }
    throw new DeltaError('SYNTAX_ERROR', 'Syntax error: a cursor is declared for a query')
  }
  if (first === 'COPY' && nodes[1]?.key !== 'INTO')
    throw unsupported("PostgreSQL's COPY is not supported; use INSERT or COPY INTO, and SELECT to read")
  if (!isCatalogQuery(nodes)) return { kind: 'sql', parsed: parse(rewriteCasts(rewriteColumnTypes(nodes), hints)) }
  const names = outputNames(nodes)
  if (names && findsNothing(nodes)) return { kind: 'nothing', names }
  return { kind: 'sql', parsed: parse(rewriteCatalogQuery(nodes, facts, hints)), names }
}

function parse(nodes: readonly Node[]): ParsedStatement {
  const statements = parseScript(sqlOf(nodes).trimStart())
  if (statements.length === 1) return statements[0]
  throw new DeltaError('SYNTAX_ERROR', 'Syntax error: a semicolon stands inside brackets')
}
