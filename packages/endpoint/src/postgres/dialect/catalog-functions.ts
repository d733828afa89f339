// PostgreSQL's functions about the catalog, as SQL over the system tables. So they see only what the caller may.
import { getOwn } from '@siltlake/core/internal'
import { quoteString } from '@siltlake/sql/internal'
import { CATALOG_OIDS } from '../../catalog/pg-catalog.ts'
import { unsupported } from '../../errors.ts'
import { PG_TYPES, typeNamed } from '../values/types.ts'

/** What a connection knows of itself. */
export interface CatalogFacts {
  readonly database: string
  readonly processId: number
  variable(name: string): string
}

/** `texts` has the value of each argument that is a string literal. */
type Expansion = (args: readonly string[], facts: CatalogFacts, texts: readonly (string | undefined)[]) => string

const NO_TEXT = 'CAST(NULL AS STRING)'
const CLASSES =
  'pg_catalog.pg_class JOIN (SELECT oid AS nspoid, nspname FROM pg_catalog.pg_namespace) ON nspoid = relnamespace'

/** The inner names are hidden, so that `key` still means what it did in the caller's query. */
function lookUp(result: string, from: string, column: string, key: string): string {
  return `SELECT max(_result) FROM (SELECT ${result} AS _result, ${column} AS _key FROM ${from}) WHERE _key = ${key}`
}

function typeName(oid: string): string {
  return `CASE ${oid} ${PG_TYPES.map((type) => `WHEN ${type.oid} THEN '${type.sqlName}'`).join(' ')} ELSE '???' END`
}

export const FUNCTIONS: Readonly<Record<string, Expansion>> = {
  version: (_, facts) => quoteString(`PostgreSQL ${facts.variable('server_version')}`),
  current_database: (_, { database }) => quoteString(database),
  current_schemas: () => 'array(current_schema())',
  current_setting(_, facts, [name]) {
    if (name === undefined) throw unsupported('current_setting takes a name in quotes')
    return quoteString(facts.variable(name.toLowerCase()))
  },
  pg_backend_pid: (_, { processId }) => String(processId),
  pg_is_in_recovery: () => 'false',
  pg_encoding_to_char: () => "'UTF8'",
  pg_table_is_visible: ([oid]) => `${oid} IN (SELECT oid FROM ${CLASSES} WHERE nspname = current_schema())`,
  pg_type_is_visible: () => 'true',
  pg_get_userbyid: ([oid]) => lookUp('rolname', 'pg_catalog.pg_roles', 'oid', oid),
  pg_get_viewdef: ([oid]) => lookUp('definition', 'pg_catalog.pg_views', 'oid', oid),
  pg_get_expr: ([expression]) => expression,
  pg_get_serial_sequence: () => NO_TEXT,
  pg_table_size: () => 'CAST(NULL AS BIGINT)',
  pg_size_pretty: ([bytes]) => `concat(${bytes}, ' bytes')`,
  obj_description: ([oid]) => lookUp('description', 'pg_catalog.pg_description WHERE objsubid = 0', 'objoid', oid),
  col_description: ([oid, number]) =>
    lookUp(
      'description',
      'pg_catalog.pg_description',
      "concat(objoid, '.', objsubid)",
      `concat(${oid}, '.', ${number})`,
    ),
  format_type: ([oid, modifier = 'NULL']) =>
    `IF(${oid} = 1700 AND ${modifier} >= 4, concat('numeric(', (${modifier} - 4) DIV 65536, ',', (${modifier} - 4) % 65536, ')'), ${typeName(oid)})`,
  quote_ident: ([name]) =>
    `IF(${name} RLIKE '^[a-z_][a-z0-9_]*$', ${name}, concat('"', replace(${name}, '"', '""'), '"'))`,
  array_to_string: (args) => `array_join(${args.join(', ')})`,
  array_upper: ([array]) => `size(${array})`,
}

/** A cast to `regclass` or its like: of a name it gives the identifier, and of an identifier the name. */
export function objectCast(type: string, operand: string, literal: string | undefined): string {
  const name = literal?.replace(/^pg_catalog\.|"/g, '').toLowerCase()
  if (name !== undefined && /^\d+$/.test(name)) return name
  switch (type) {
    case 'REGTYPE':
      return name === undefined ? typeName(operand) : String(typeNamed(name)?.oid ?? 'NULL')
    case 'REGNAMESPACE':
      return name === undefined
        ? lookUp('nspname', 'pg_catalog.pg_namespace', 'oid', operand)
        : lookUp('oid', 'pg_catalog.pg_namespace', 'nspname', quoteString(name))
    case 'REGCLASS': {
      if (name === undefined) return lookUp('relname', 'pg_catalog.pg_class', 'oid', operand)
      const qualified = name.includes('.') ? quoteString(name) : `concat(current_schema(), ${quoteString(`.${name}`)})`
      return (
        getOwn(CATALOG_OIDS, name)?.toString() ?? lookUp('oid', CLASSES, "concat(nspname, '.', relname)", qualified)
      )
    }
    default:
      return name === undefined ? operand : quoteString(name)
  }
}
