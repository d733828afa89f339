import { type DataType, field, FIELD_KEYS, structType, type StructType } from '@siltlake/core/internal'
import {
  argsOf,
  asPathUse,
  type Bound,
  type Call,
  type ColumnRef,
  type PathUse,
  replaceParts,
} from '@siltlake/expr/internal'
import { castPartType, TYPED_VALUE, VALUE } from '@siltlake/variant/internal'

const VARIANT: DataType = { kind: 'variant' }

/**
 * Finds the VARIANT columns that some expressions use only through constant paths. Each is then read as a struct with a
 * variant for each path, which in a shredded file takes only those paths' own Parquet columns. A path that is only cast, and
 * to one type, is read as that type where the file has it so.
 */
export class VariantPaths {
  /** For each column, what each of its paths is used as. */
  readonly #paths = new Map<string, Map<string, DataType>>()

  constructor(exprs: readonly Bound[]) {
    const whole = new Set<string>()
    const note = (part: Bound): Bound | undefined => {
      const cast = castPathUse(part)
      const use = cast ?? asPathUse(part)
      if (use) {
        const key = keyOf(use.column.path)
        const uses = this.#paths.get(key) ?? new Map<string, DataType>()
        const isOnlyCast = cast && (uses.get(use.path) ?? part.type).kind === part.type.kind
        this.#paths.set(key, uses.set(use.path, isOnlyCast ? part.type : VARIANT))
      } else if (part.op === 'column') whole.add(keyOf(part.path))
      return use || nullTested(part) ? part : undefined
    }
    for (const expr of exprs) replaceParts(expr, note)
    for (const key of this.#paths.keys()) {
      const path = JSON.parse(key) as string[]
      if (path.some((_, last) => whole.has(keyOf(path.slice(0, last + 1))))) this.#paths.delete(key)
    }
  }

  /** `struct` with those structs in place of the variants. `named` has its shape, under the names that users see. */
  schema(struct: StructType, named: StructType, parents: readonly string[] = []): StructType {
    if (this.#paths.size === 0) return struct
    const fields = struct.fields.map((member, index) => {
      const { name, type } = named.fields[index]
      const path = [...parents, name]
      if (type.kind === 'struct') return { ...member, type: this.schema(member.type as StructType, type, path) }
      const parts = this.#typeOf(path)
      return parts
        ? { ...member, type: parts, metadata: { ...member.metadata, [FIELD_KEYS.variantPaths]: true } }
        : member
    })
    return structType(fields)
  }

  /** The expression, over rows of that schema. */
  rewrite(expr: Bound): Bound {
    if (this.#paths.size === 0) return expr
    return replaceParts(expr, (part) => {
      const cast = castPathUse(part)
      if (cast && this.#paths.get(keyOf(cast.column.path))?.get(cast.path)?.kind === part.type.kind) {
        const member = (name: string, type: DataType): Bound => ({
          op: 'column',
          path: [...cast.column.path, cast.path, name],
          type,
          nullable: true,
        })
        const rest = { ...(part as Call), args: [member(VALUE, VARIANT)] }
        return {
          op: 'call',
          name: 'coalesce',
          args: [member(TYPED_VALUE, part.type), rest],
          type: part.type,
          nullable: true,
        }
      }
      const use = asPathUse(part)
      const column = use?.column ?? nullTested(part)
      const type = column && this.#typeOf(column.path)
      if (!column || !type) return undefined
      if (use) return { ...column, path: [...column.path, use.path], nullable: true }
      return { ...(part as Call), args: [{ ...column, type }] }
    })
  }

  #typeOf(column: readonly string[]): StructType | undefined {
    const paths = this.#paths.get(keyOf(column))
    return paths && structType([...paths].map(([path, type]) => field(path, castPartType(type) ?? VARIANT)))
  }
}

function keyOf(path: readonly string[]): string {
  return JSON.stringify(path)
}

function castPathUse(expr: Bound): PathUse | undefined {
  const [part] = argsOf(expr, 'cast') ?? []
  return part && castPartType(expr.type) ? asPathUse(part) : undefined
}

/** The column of `v IS NULL`, which needs nothing that is inside it. */
function nullTested(expr: Bound): ColumnRef | undefined {
  const [tested] = argsOf(expr, 'isnull') ?? []
  return tested?.op === 'column' && tested.type.kind === 'variant' ? tested : undefined
}
