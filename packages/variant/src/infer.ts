import {
  arrayType,
  Basic,
  type Column,
  Container,
  type DataType,
  decimalType,
  Dictionary,
  field,
  isValid,
  KeyTable,
  MAX_PRECISION,
  structType,
  Tag,
  takeColumn,
  variantKind,
  viewOf,
} from '@siltlake/core/internal'
import { checkVariants } from './check-column.ts'
import { decimalWidth, integerWidth } from './exact-type.ts'
import { inKeyOrder, type Shredding } from './layout.ts'

export interface InferLimits {
  /** The most Parquet columns, counting each `value` and `typed_value`. */
  readonly columns: number
  /** How deep shredded objects and arrays may nest, if that is less than usual. */
  readonly depth?: number
}

const MOST_DEPTH = 16
const SAMPLE_ROWS = 1024
const SAMPLE_ELEMENTS = 64
/** Past this many parts, new keys are not counted: they are data, such as ids, and not a schema. */
const MOST_PARTS = 20_000
/** A key is shredded if this share of the objects at its place have it, and a type if this share of the values do. */
const COMMON_KEY = 0.1
const COMMON_TYPE = 0.5
/** Each column takes memory for every row or element, with a value or not. This many such slots bound that. */
const MOST_SLOTS = 2 ** 24
/** Keys that every engine takes as the name of a column. */
const COLUMN_NAME = /^[^\p{Cc}]{1,128}$/u

const VARIANT: DataType = { kind: 'variant' }
const KEPT_AS_THEY_ARE = ['boolean', 'float', 'double', 'string', 'binary', 'date', 'timestamp', 'timestamp_ntz']

/** What was seen at one place in the values. */
class Part {
  /** Values, and those of them that are not the variant null. */
  seen = 0
  values = 0
  /** By the kind of a type; for decimals, by scale. */
  readonly kinds = new Map<string | number, number>()
  hasWideDecimal = false
  /** Of its arrays, in all. */
  elements = 0
  readonly members = new Map<number, Part>()
  element: Part | undefined
}

class Survey {
  readonly root = new Part()
  readonly names = new KeyTable()
  readonly #keys = new Dictionary()
  readonly #bytes: Uint8Array
  readonly #view: DataView
  #parts = 0

  constructor(column: Column, depth: number) {
    const [metadata, { values, offsets }] = column.children
    this.#bytes = values as Uint8Array
    this.#view = viewOf(values)
    for (let row = 0; row < column.length; row++) {
      if (!isValid(column, row)) continue
      this.#keys.open(metadata.values as Uint8Array, metadata.offsets[row], metadata.offsets[row + 1])
      this.#add(this.root, offsets[row], depth)
    }
  }

  #add(part: Part, at: number, depth: number): void {
    const tag = this.#bytes[at]
    part.seen++
    if (tag === Tag.NULL) return
    part.values++
    const isNested = (tag & 3) >= Basic.OBJECT
    const kind = isNested ? (depth > 0 ? variantKind(tag) : undefined) : this.#kindOf(part, at)
    if (kind === undefined) return
    part.kinds.set(kind, (part.kinds.get(kind) ?? 0) + 1)
    if (!isNested) return
    const container = new Container().open(this.#bytes, at, this.#bytes.length)
    if (kind === 'array') part.elements += container.count
    const count = kind === 'array' ? Math.min(container.count, SAMPLE_ELEMENTS) : container.count
    for (let i = 0; i < count; i++) {
      const inner = kind === 'array' ? (part.element ??= new Part()) : this.#member(part, container.id(i))
      if (inner) this.#add(inner, container.at(i), depth - 1)
    }
  }

  #kindOf(part: Part, at: number): string | number | undefined {
    const kind = variantKind(this.#bytes[at])
    if (KEPT_AS_THEY_ARE.includes(kind)) return kind
    if (kind !== 'decimal') return integerWidth(this.#view, at) > 0 ? 'long' : undefined
    const width = decimalWidth(this.#view, at)
    part.hasWideDecimal ||= width === 16
    return width > 0 ? this.#bytes[at + 1] : undefined
  }

  #member({ members }: Part, id: number): Part | undefined {
    const keys = this.#keys
    const isFull = this.#parts >= MOST_PARTS
    const name = this.names[isFull ? 'find' : 'add'](keys.bytes, keys.start(id), keys.end(id))
    if (!isFull && !members.has(name)) {
      members.set(name, new Part())
      this.#parts++
    }
    return members.get(name)
  }
}

/** A part that may be shredded. `weight` is the number of rows that it is thought to be in. */
interface Candidate {
  readonly name: string
  readonly part: Part
  readonly weight: number
  /** The length of its columns. */
  readonly slots: number
  readonly parent: Candidate | undefined
  readonly kind: string | number | undefined
  readonly children: Candidate[]
  isChosen: boolean
}

function sampleOf(column: Column): Column {
  if (column.length <= SAMPLE_ROWS) return column
  // The jitter keeps rows that alternate in kind from all falling between the samples.
  const rowOf = (_: unknown, i: number): number => Math.floor(((i + ((i * 0.618) % 1)) * column.length) / SAMPLE_ROWS)
  return takeColumn(column, Int32Array.from({ length: SAMPLE_ROWS }, rowOf))
}

/**
 * How to shred a variant column, by an even sample of it. Where the width runs out, the commonest parts win. `path`
 * names the column in errors.
 */
export function inferShredding(column: Column, limits: InferLimits, path: readonly string[]): Shredding {
  const sample = sampleOf(column)
  checkVariants(sample, VARIANT, path)
  const { root, names } = new Survey(sample, Math.min(MOST_DEPTH, limits.depth ?? Infinity))
  const leaves: Candidate[] = []
  const propose = (name: string, part: Part, weight: number, slots: number, parent?: Candidate): Candidate => {
    const kind = commonKind(part)
    const candidate: Candidate = { name, part, weight, slots, parent, kind, children: [], isChosen: false }
    if (kind === 'array' && part.element)
      candidate.children.push(
        propose('', part.element, weight, (part.elements * column.length) / sample.length, candidate),
      )
    for (const [key, member, share] of kind === 'object' ? commonMembers(part, names) : [])
      candidate.children.push(propose(key, member, weight * share, slots, candidate))
    if (candidate.children.length === 0) leaves.push(candidate)
    return candidate
  }
  const top = propose('', root, 1, column.length)
  let [left, slotsLeft] = [limits.columns, MOST_SLOTS]
  for (const leaf of leaves.sort((a, b) => b.weight - a.weight)) {
    const added: Candidate[] = []
    for (let on: Candidate | undefined = leaf; on && !on.isChosen; on = on.parent) added.push(on)
    const cost = added.length + (leafType(leaf) === VARIANT ? 0 : 1)
    if (cost > left || cost * leaf.slots > slotsLeft) continue
    left -= cost
    slotsLeft -= cost * leaf.slots
    for (const candidate of added) candidate.isChosen = true
  }
  const shredding = top.isChosen ? shreddingOf(top) : VARIANT
  // With nothing in common there is a typed column all the same, which shows that shredding has been tried.
  return shredding === VARIANT ? { kind: 'string' } : shredding
}

function commonKind({ kinds, values }: Part): string | number | undefined {
  const [kind, count] = [...kinds].sort((a, b) => b[1] - a[1]).at(0) ?? [undefined, 0]
  return count >= values * COMMON_TYPE ? kind : undefined
}

/** Of keys that differ only by case, just the commonest, as other engines would confuse their columns. */
function commonMembers({ members, kinds }: Part, names: KeyTable): [name: string, part: Part, share: number][] {
  const objects = kinds.get('object') as number
  const common = [...members].filter(([, { seen }]) => seen >= objects * COMMON_KEY)
  const named = inKeyOrder(common.map(([id, part]) => ({ name: names.name(id), part })))
  const taken = new Set<string>()
  return named
    .sort((a, b) => b.part.seen - a.part.seen)
    .filter(({ name }) => COLUMN_NAME.test(name) && taken.size < taken.add(name.toLowerCase()).size)
    .map(({ name, part }) => [name, part, part.seen / objects])
}

function leafType({ kind, part }: Candidate): DataType {
  if (typeof kind === 'number') return decimalType(part.hasWideDecimal ? MAX_PRECISION : 18, kind)
  return kind === undefined || kind === 'object' || kind === 'array' ? VARIANT : ({ kind } as DataType)
}

function shreddingOf(candidate: Candidate): Shredding {
  const chosen = candidate.children.filter(({ isChosen }) => isChosen)
  if (chosen.length === 0) return leafType(candidate)
  if (candidate.kind === 'array') return arrayType(shreddingOf(chosen[0]))
  return structType(inKeyOrder(chosen).map((child) => field(child.name, shreddingOf(child))))
}
