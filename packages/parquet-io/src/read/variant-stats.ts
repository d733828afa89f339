import {
  type ColumnStats,
  type DataType,
  formatVariantPath,
  type StructType,
  Tag,
  type VariantPath,
} from '@siltlake/core/internal'
import { TAG_KEY, TYPED_VALUE, VALUE } from '@siltlake/variant/internal'
import type { ParquetFile } from './file.ts'
import type { ColumnPlan, GroupPlan, ReadPlan } from './plan.ts'
import { ALL_NULL, findColumn, leafStats } from './stats.ts'

/** What is known of the parts at one path of a variant, which are all of `type`. The variant null counts as null. */
export interface PathStats {
  readonly type: DataType
  readonly stats: ColumnStats
}

const NOTHING: PathStats = { type: { kind: 'void' }, stats: ALL_NULL }

/** Undefined unless the footer proves that the parts at `path` of the variant `column` have one primitive type. */
export function variantPathStats(
  file: ParquetFile,
  plan: ReadPlan,
  rowGroup: number,
  column: readonly string[],
  path: VariantPath,
): PathStats | undefined {
  const variant = findColumn(plan.schema, plan.columns, column)
  if (variant?.kind === 'null') return NOTHING
  if (variant?.kind !== 'variant') return undefined
  // A plan leaves out the columns that its own paths do not need.
  if (variant.paths?.map(formatVariantPath).includes(formatVariantPath(path)) === false) return undefined
  const holdsNothing = (group: GroupPlan): boolean => {
    const value = memberOf(group, VALUE)
    if (value?.kind !== 'leaf') return true
    const { min, max, mayHaveValues } = leafStats(file, plan, rowGroup, value)
    return !mayHaveValues || [min, max].every((bound) => bound instanceof Uint8Array && bound[0] === Tag.NULL)
  }
  let group = variant.stored
  for (const step of path) {
    if (typeof step === 'number') return undefined
    const typed = memberOf(group, TYPED_VALUE)
    const inner = typed?.kind === 'group' && typed.type.kind === 'struct' ? memberOf(typed, step) : undefined
    if (inner?.kind !== 'group') return holdsNothing(group) ? NOTHING : undefined
    group = inner
  }
  const typed = memberOf(group, TYPED_VALUE)
  if (!holdsNothing(group)) return undefined
  if (!typed) return NOTHING
  const isTagged = (group.type as StructType).fields.some(({ metadata }) => TAG_KEY in metadata)
  return typed.kind === 'leaf' && !isTagged
    ? { type: typed.type, stats: leafStats(file, plan, rowGroup, typed) }
    : undefined
}

function memberOf({ type, children }: GroupPlan, name: string): ColumnPlan | undefined {
  return children[(type as StructType).fields.findIndex((member) => member.name === name)]
}
