import {
  childTypes,
  type DataType,
  type Field,
  FIELD_KEYS,
  formatPath,
  formatType,
  parseVariantPath,
  quote,
  type StructType,
} from '@siltlake/core/internal'
import { METADATA, TYPED_VALUE, VALUE } from '@siltlake/variant/internal'
import { canConvert, type Conversion } from './convert.ts'
import { blame, Fault, fileError } from './faults.ts'
import { type FileField, type FileLeaf, type FileStruct, firstLeaf, type Levels } from './fields.ts'
import type { ParquetFile } from './file.ts'
import { julianRule } from './julian.ts'
import { childNamed, type VariantPlan, VariantPlanner } from './plan-variant.ts'

export interface PlanOptions {
  /** With `id`, a wanted field that has no id is still matched by name. */
  readonly matchBy?: 'name' | 'id'
  /** Round nanoseconds down to microseconds, where losing them would be an error. */
  readonly truncateNanos?: boolean
}

/** How to make the wanted columns from a file's. Plain data. */
export interface ReadPlan {
  readonly path: string
  readonly schema: StructType
  readonly columns: readonly ColumnPlan[]
  /** The file's columns that are read, each once. */
  readonly leaves: readonly LeafPlan[]
}

export type ColumnPlan = LeafPlan | GroupPlan | VariantPlan | { readonly kind: 'null'; readonly type: DataType }

export interface LeafPlan extends Conversion {
  readonly kind: 'leaf'
  /** The column's name in messages. */
  readonly column: string
  readonly index: number
  readonly levels: Levels
}

/** A struct, variant, array or map. */
export interface GroupPlan {
  readonly kind: 'group'
  readonly type: DataType
  readonly column: string
  readonly levels: Levels
  readonly children: readonly ColumnPlan[]
  /** Where no child is in the file: a column that is read only for the group's nulls and lengths. */
  readonly guide: LeafPlan | undefined
}

type Path = readonly string[]

const BINARY: DataType = { kind: 'binary' }
const CHILD_NAMES = { array: ['element'], map: ['key', 'value'] }

export function planRead(file: ParquetFile, wanted: StructType, options: PlanOptions = {}): ReadPlan {
  const planner = new Planner(file, options)
  const columns = planner.planFields(file.root, wanted, [])
  return { path: file.source.name, schema: wanted, columns, leaves: [...planner.leaves.values()] }
}

class Planner {
  readonly leaves = new Map<number, LeafPlan>()
  readonly #file: ParquetFile
  readonly #options: PlanOptions

  constructor(file: ParquetFile, options: PlanOptions) {
    this.#file = file
    this.#options = options
  }

  planFields(struct: FileStruct, wanted: StructType, path: Path): ColumnPlan[] {
    const byName = groupBy(struct.children, ({ name }) => name.toLowerCase())
    const byId = this.#options.matchBy === 'id' ? groupBy(struct.children, ({ id }) => id) : undefined
    return wanted.fields.map((field) => {
      const inner = [...path, field.name]
      const id = field.metadata[FIELD_KEYS.parquetId]
      const matchesId = byId !== undefined && typeof id === 'number'
      if (matchesId && !this.#file.hasFieldIds)
        this.#mismatch(inner, 'it is matched by field id, and the file has none')
      const found = matchesId ? (byId.get(id) ?? []) : preferExact(byName.get(field.name.toLowerCase()) ?? [], field)
      if (found.length > 1) this.#mismatch(inner, `both ${quote(found[0].name)} and ${quote(found[1].name)} match it`)
      const stored = found.at(0)
      if (!stored || !(FIELD_KEYS.variantPaths in field.metadata)) return this.#plan(stored, field.type, inner)
      if (stored.kind === 'struct') return this.#planVariant(stored, field.type, inner)
      return { ...this.#plan(stored, { kind: 'variant' }, inner), type: field.type }
    })
  }

  #plan(stored: FileField | undefined, type: DataType, path: Path): ColumnPlan {
    const leaf = stored && firstLeaf(stored)
    if (!stored || !leaf || type.kind === 'void') return { kind: 'null', type }
    if (stored.kind === 'leaf') {
      const { own, label } = stored.type
      if (own?.kind === 'void') return { kind: 'null', type }
      if (canConvert(stored.type, type)) return this.#planLeaf(stored, type, path)
      this.#mismatch(path, `it holds ${own ? formatType(own) : label}, which cannot be read as ${formatType(type)}`)
    }
    const mayBeShredded = type.kind === 'variant' && stored.kind === 'struct'
    if (mayBeShredded && (childNamed(stored, TYPED_VALUE) || childNamed(stored, VALUE)?.levels.nullable))
      return this.#planVariant(stored, type, path)
    const children = this.#planChildren(stored, type, path)
    const guided = children.every(({ kind }) => kind === 'null')
    const guide = guided ? this.#planLeaf(leaf, { kind: 'void' }, path) : undefined
    return { kind: 'group', type, column: formatPath(path), levels: stored.levels, children, guide }
  }

  #planChildren(stored: Exclude<FileField, FileLeaf>, type: DataType, path: Path): ColumnPlan[] {
    if (stored.kind === 'struct') {
      if (type.kind === 'struct') return this.planFields(stored, type, path)
      if (type.kind === 'variant') return this.#planHalves(stored, path)
    } else if (stored.kind === type.kind) {
      const names = CHILD_NAMES[stored.kind]
      return childTypes(type).map((child, i) => this.#plan(stored.children[i], child, [...path, names[i]]))
    }
    const held = stored.kind === 'array' ? 'an array' : `a ${stored.kind}`
    return this.#mismatch(path, `it holds ${held}, which cannot be read as ${formatType(type)}`)
  }

  #planVariant(stored: FileStruct, type: DataType, path: Path): ColumnPlan {
    const paths = type.kind === 'struct' ? type.fields.map(({ name }) => parseVariantPath(name)) : undefined
    const planner = new VariantPlanner(this.#file, path, (leaf, leafType) => this.#planLeaf(leaf, leafType, path))
    return blame(this.#file.source.name, formatPath(path), () => planner.plan(stored, type, paths))
  }

  #planHalves(stored: FileStruct, path: Path): ColumnPlan[] {
    return [METADATA, VALUE].map((part) => {
      const half = childNamed(stored, part)
      if (!half) this.#mismatch(path, `it holds a struct with no ${part} field, which cannot be read as variant`)
      return this.#plan(half, BINARY, [...path, part])
    })
  }

  #planLeaf({ index, levels, type: stored }: FileLeaf, type: DataType, path: Path): LeafPlan {
    const julian = julianRule(this.#file.keyValues, stored)
    const truncateNanos = this.#options.truncateNanos ?? false
    const plan: LeafPlan = {
      kind: 'leaf',
      column: formatPath(path),
      index,
      levels,
      stored,
      type,
      julian,
      truncateNanos,
    }
    this.leaves.set(index, plan)
    return plan
  }

  #mismatch(path: Path, reason: string): never {
    this.#fail(path, new Fault('SCHEMA_MISMATCH', reason))
  }

  #fail(path: Path, fault: Fault): never {
    throw fileError(this.#file.source.name, formatPath(path), fault)
  }
}

function preferExact(candidates: readonly FileField[], { name }: Field): readonly FileField[] {
  const exact = candidates.filter((candidate) => candidate.name === name)
  return exact.length > 0 ? exact : candidates
}

function groupBy<Key>(fields: readonly FileField[], keyOf: (field: FileField) => Key): Map<Key, FileField[]> {
  const groups = new Map<Key, FileField[]>()
  for (const field of fields) {
    const group = groups.get(keyOf(field))
    if (group) group.push(field)
    else groups.set(keyOf(field), [field])
  }
  return groups
}
