import { type DataType, type Field, FIELD_KEYS, findField, type StructType } from '@siltlake/core/internal'
import { type Bound, literal } from '../bound.ts'
import { STRING } from '../types/sql-types.ts'

const COMPARISONS = new Set(['=', '!=', '<', '<=', '>', '>=', '<=>', 'in', 'between'])

/** The n of a CHAR(n) column. */
function charLength(expr: Bound, schema: StructType): number | undefined {
  if (expr.op !== 'column') return undefined
  let field: Field | undefined
  for (const name of expr.path) {
    const parent: DataType = field?.type ?? schema
    field = parent.kind === 'struct' ? findField(parent, name) : undefined
  }
  const declared = field?.metadata[FIELD_KEYS.charType]
  const match = typeof declared === 'string' ? /^char\((\d+)\)$/i.exec(declared) : null
  return match ? Number(match[1]) : undefined
}

function textLength(expr: Bound): number | undefined {
  if (expr.op !== 'literal') return undefined
  return expr.value === null ? 0 : typeof expr.value === 'string' ? Array.from(expr.value).length : undefined
}

/**
 * CHAR values are stored padded with spaces. As in Spark, a comparison of such a column with constants, or with other
 * CHAR columns, first pads all sides to one length.
 */
export function padCharOperands(
  name: string,
  args: readonly Bound[],
  schema: StructType,
  rpad: (text: Bound, length: Bound) => Bound,
): readonly Bound[] {
  if (!COMPARISONS.has(name) || !args.some((arg) => charLength(arg, schema) !== undefined)) return args
  const lengths = args.map((arg) => charLength(arg, schema) ?? textLength(arg))
  if (!lengths.every((length) => length !== undefined)) return args
  const longest = lengths.reduce((a, b) => Math.max(a, b))
  return args.map((arg, index) => {
    if (lengths[index] === longest) return arg
    if (arg.op !== 'literal') return rpad(arg, literal({ kind: 'integer' }, longest))
    return typeof arg.value === 'string' ? literal(STRING, arg.value + ' '.repeat(longest - lengths[index])) : arg
  })
}
