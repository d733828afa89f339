import { getSetting, type Session } from '@siltlake/config/internal'
import {
  type Batch,
  type Column,
  type DataType,
  FIELD_KEYS,
  makeColumn,
  MAX_TYPE_DEPTH,
  structField,
  structType,
  type StructType,
} from '@siltlake/core/internal'
import { declaredShreddings, type TableLayout } from '@siltlake/log/internal'
import { type ParquetFile, storedShredding } from '@siltlake/parquet-io/internal'
import { inferShredding, shreddedType, type Shredding } from '@siltlake/variant/internal'
import type { FileShape } from './file-shape.ts'

/** A VARIANT column that no array or map holds. */
interface Target {
  readonly positions: readonly number[]
  readonly names: readonly string[]
  readonly physicalNames: readonly string[]
  readonly declared: Shredding | undefined
}

/** Chooses the schemas of files whose VARIANT columns are shredded. */
export class Shredder {
  readonly #schema: StructType
  readonly #targets: Target[] = []
  readonly #mostColumns: number

  constructor({ schema, logicalSchema }: FileShape, layout: TableLayout, session: Session) {
    const declared = declaredShreddings(layout)
    const visit = (type: DataType, physical: DataType, at: Omit<Target, 'declared'>): void => {
      if (type.kind === 'variant') this.#targets.push({ ...at, declared: declared(at.names) })
      if (type.kind !== 'struct') return
      for (const [index, stored] of (physical as StructType).fields.entries()) {
        visit(type.fields[index].type, stored.type, {
          positions: [...at.positions, index],
          names: [...at.names, type.fields[index].name],
          physicalNames: [...at.physicalNames, stored.name],
        })
      }
    }
    visit(logicalSchema, schema, { positions: [], names: [], physicalNames: [] })
    this.#schema = schema
    this.#mostColumns = getSetting(session, 'silt.variantShredding.maxColumns')
  }

  /** For a file of rows like these. */
  infer({ schema, length, columns }: Batch): StructType {
    const all = makeColumn(schema, length, { children: columns })
    const share = Math.floor(this.#mostColumns / this.#targets.filter(({ declared }) => !declared).length)
    return this.#schemaWith(
      this.#targets.map(({ positions, names, declared }) => {
        if (declared) return declared
        const depth = Math.floor((MAX_TYPE_DEPTH - names.length - 1) / 2)
        return inferShredding(positions.reduce<Column>(structField, all), { columns: share, depth }, names)
      }),
    )
  }

  /** For a file that goes on as this one is shredded; undefined if it is not. */
  follow(file: ParquetFile): StructType | undefined {
    const found = this.#targets.flatMap(
      (target) => target.declared ?? storedShredding(file, target.physicalNames) ?? [],
    )
    return found.length === this.#targets.length ? this.#schemaWith(found) : undefined
  }

  /** One for each target, in order. */
  #schemaWith(shreddings: readonly Shredding[]): StructType {
    let next = 0
    const shred = ({ fields }: StructType): StructType =>
      structType(
        fields.map((member) => {
          if (member.type.kind === 'struct') return { ...member, type: shred(member.type) }
          if (member.type.kind !== 'variant') return member
          const metadata = { ...member.metadata, [FIELD_KEYS.shreddedVariant]: true }
          return { ...member, type: shreddedType(shreddings[next++]), metadata }
        }),
      )
    return shred(this.#schema)
  }
}
