// https://github.com/apache/parquet-format/blob/master/VariantShredding.md
import {
  arrayType,
  type DataType,
  type Field,
  field,
  formatPath,
  formatType,
  structType,
  type VariantPath,
} from '@siltlake/core/internal'
import { MAX_SHREDDING_DEPTH, METADATA, type Shredding, TAG_KEY, TYPED_VALUE, VALUE } from '@siltlake/variant/internal'
import { PhysicalType } from '../format.ts'
import { Fault } from './faults.ts'
import type { FileField, FileLeaf, FileStruct } from './fields.ts'
import type { ParquetFile } from './file.ts'
import { chunkInfo } from './footer.ts'
import type { LeafType } from './leaf-type.ts'
import type { ColumnPlan, GroupPlan, LeafPlan, ReadPlan } from './plan.ts'

/** A variant that is put together from shredded columns, or its parts at some paths, as a struct of variants. */
export interface VariantPlan {
  readonly kind: 'variant'
  readonly type: DataType
  readonly column: string
  readonly isShredded: boolean
  /** The `value` and `typed_value` columns that are needed. */
  readonly stored: GroupPlan
  /** Absent for paths on which no `value` is read. */
  readonly metadata: LeafPlan | undefined
  readonly paths: readonly VariantPath[] | undefined
}

type Member = readonly [Field, ColumnPlan]
type PlanLeaf = (leaf: FileLeaf, type: DataType) => LeafPlan

const BINARY: DataType = { kind: 'binary' }
const WHOLE: readonly VariantPath[] = [[]]
const NULL_COUNT = 3

export function childNamed({ children }: FileStruct, name: string): FileField | undefined {
  return children.find((child) => child.name === name)
}

/** Throws a `Fault` for a layout that is no variant's. */
export class VariantPlanner {
  readonly #file: ParquetFile
  readonly #column: string
  readonly #planLeaf: PlanLeaf
  #readsValues = false

  constructor(file: ParquetFile, path: readonly string[], planLeaf: PlanLeaf) {
    this.#file = file
    this.#column = formatPath(path)
    this.#planLeaf = planLeaf
  }

  plan(root: FileStruct, type: DataType, paths: readonly VariantPath[] | undefined): VariantPlan {
    const metadata = binaryLeaf(root, METADATA) ?? misfit('it has no metadata')
    const stored = this.#group(root, paths ?? WHOLE) ?? {
      ...this.#struct(root, []),
      guide: this.#planLeaf(metadata, { kind: 'void' }),
    }
    return {
      kind: 'variant',
      type,
      column: this.#column,
      isShredded: childNamed(root, TYPED_VALUE) !== undefined,
      stored,
      metadata: this.#readsValues || !paths ? this.#planLeaf(metadata, BINARY) : undefined,
      paths,
    }
  }

  /** Undefined if nothing in the group lies on the paths. */
  #group(group: FileField, paths: readonly VariantPath[]): GroupPlan | undefined {
    if (group.kind !== 'struct') misfit('a shredded field or element is not a group')
    const [value, typed] = [binaryLeaf(group, VALUE), childNamed(group, TYPED_VALUE)]
    if (!value && !typed) misfit('it has a group with no value or typed_value')
    const member = typed && this.#typed(typed, paths)
    const members = member ? [member] : []
    const needsValue = !typed || !paths.every((path) => isShreddedStep(typed, path[0]))
    if (value && needsValue && !(member && this.#isAllNull(value))) {
      this.#readsValues = true
      members.unshift([field(VALUE, BINARY), this.#planLeaf(value, BINARY)])
    }
    return members.length > 0 ? this.#struct(group, members) : undefined
  }

  #typed(typed: FileField, paths: readonly VariantPath[]): Member | undefined {
    const isWhole = paths.some((path) => path.length === 0)
    const after = (leads: (step: string | number) => boolean): readonly VariantPath[] =>
      isWhole ? WHOLE : paths.filter(([step]) => leads(step)).map((path) => path.slice(1))
    const group = (inner: FileField, rests: readonly VariantPath[]): GroupPlan | undefined =>
      rests.length > 0 ? this.#group(inner, rests) : undefined
    if (typed.kind === 'leaf') return isWhole ? this.#primitive(typed) : undefined
    let plan: GroupPlan | undefined
    if (typed.kind === 'struct') {
      if (typed.children.length === 0) misfit('a shredded object has no fields')
      const members = typed.children.flatMap((child): Member[] => {
        const inner = group(
          child,
          after((step) => step === child.name),
        )
        return inner ? [[field(child.name, inner.type), inner]] : []
      })
      plan = members.length > 0 ? this.#struct(typed, members) : undefined
    } else {
      if (typed.kind === 'map') misfit('a typed_value is a map')
      const element = group(
        typed.children[0],
        after((step) => typeof step === 'number'),
      )
      plan = element && { ...element, type: arrayType(element.type), levels: typed.levels, children: [element] }
    }
    return plan && [field(TYPED_VALUE, plan.type), plan]
  }

  #primitive(leaf: FileLeaf): Member {
    const { own, label, form, physical, width, variantTag } = leaf.type
    if (variantTag !== undefined) {
      const type: DataType = physical === PhysicalType.INT64 ? { kind: 'long' } : BINARY
      const plan = this.#planLeaf({ ...leaf, type: { physical, width, own: type } }, type)
      return [field(TYPED_VALUE, type, true, { [TAG_KEY]: variantTag }), plan]
    }
    if (!own || !isShreddedType(leaf.type)) {
      const name = label ?? `${form ?? (own?.kind === 'binary' ? 'fixed-length' : '')} ${own && formatType(own)}`.trim()
      throw new Fault('UNSUPPORTED_TYPE', `a typed_value holds ${name}, which is not a type of shredded VARIANT`)
    }
    return [field(TYPED_VALUE, own), this.#planLeaf(leaf, own)]
  }

  #struct({ levels }: FileField, members: readonly Member[]): GroupPlan {
    const type = structType(members.map(([member]) => member))
    const children = members.map(([, plan]) => plan)
    return { kind: 'group', type, column: this.#column, levels, children, guide: undefined }
  }

  #isAllNull({ index }: FileLeaf): boolean {
    return this.#file.rowGroups.every(({ chunks }) => {
      const { statistics, entries } = chunkInfo(chunks[index])
      return statistics?.number(NULL_COUNT) === entries
    })
  }
}

function misfit(reason: string): never {
  throw new Fault('SCHEMA_MISMATCH', `it cannot be read as variant, as ${reason}`)
}

function binaryLeaf(group: FileStruct, name: string): FileLeaf | undefined {
  const leaf = childNamed(group, name)
  if (leaf && (leaf.kind !== 'leaf' || leaf.type.own?.kind !== 'binary')) misfit(`a ${name} is not binary`)
  return leaf
}

/** Then whatever the step leads to is in the typed columns, and the `value` beside them need not be read. */
function isShreddedStep(typed: FileField, step: string | number | undefined): boolean {
  if (typeof step === 'number') return typed.kind === 'array'
  return step !== undefined && typed.kind === 'struct' && childNamed(typed, step) !== undefined
}

/** Spark writes timestamps as it is set to, in shredded columns too. */
function isShreddedType({ own, form, physical }: LeafType): boolean {
  if (own?.kind === 'binary') return physical === PhysicalType.BYTE_ARRAY
  return own?.kind !== 'void' && form !== 'unsigned' && form !== 'half'
}

/** How the variant column at a path of exact names is shredded; undefined if it is not, or not as Siltlake could. */
export function storedShredding(file: ParquetFile, path: readonly string[]): Shredding | undefined {
  const inside = (parent: FileField | undefined, name: string): FileField | undefined =>
    parent?.kind === 'struct' ? childNamed(parent, name) : undefined
  const of = (group: FileField | undefined, depth = 0): Shredding | undefined => {
    const typed = inside(group, TYPED_VALUE)
    if (depth > MAX_SHREDDING_DEPTH) return undefined
    if (!typed) return { kind: 'variant' }
    if (typed.kind === 'leaf') return typed.type.variantTag === undefined ? typed.type.own : undefined
    const inner = typed.children.flatMap((child) => of(child, depth + 1) ?? [])
    if (inner.length === 0 || inner.length < typed.children.length) return undefined
    if (typed.kind !== 'struct') return arrayType(inner[0])
    return structType(typed.children.map(({ name }, index) => field(name, inner[index])))
  }
  const shredding = of(path.reduce(inside, file.root))
  return shredding?.kind === 'variant' ? undefined : shredding
}

/** How many of the variant columns that a plan reads are shredded, and how many are not but could be. */
export function variantForms({ columns }: ReadPlan): { shredded: number; plain: number } {
  const forms = { shredded: 0, plain: 0 }
  const visit = (plan: ColumnPlan, isRepeated: boolean): void => {
    if (plan.kind === 'variant' && plan.isShredded) forms.shredded++
    else if (plan.kind === 'variant' || (plan.kind === 'group' && plan.type.kind === 'variant'))
      forms.plain += Number(!isRepeated)
    else if (plan.kind === 'group')
      for (const child of plan.children) visit(child, isRepeated || plan.type.kind !== 'struct')
  }
  for (const column of columns) visit(column, false)
  return forms
}
