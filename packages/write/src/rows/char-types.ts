import {
  andBits,
  type Bitmap,
  type Column,
  DeltaError,
  type Field,
  FIELD_KEYS,
  formatPath,
  fromScalars,
  getBit,
  quote,
  toScalars,
  visibleElements,
} from '@siltlake/core/internal'

interface Limit {
  readonly length: number
  readonly padded: boolean
}

/** A type name in Spark's text of a type; a field's name there is followed by a colon, and so does not match. */
const TEXT_TYPE = /(?<=^|[<,:])\s*(?:string|(var)?char\((\d+)\))\s*(?=$|[>,])/gi

/** Holds CHAR and VARCHAR values to their lengths as Spark does: spaces past the end go, and CHAR is padded. */
export function enforceCharTypes(field: Field, column: Column): Column {
  const declared = field.metadata[FIELD_KEYS.charType]
  if (typeof declared !== 'string') return column
  const limits = [...declared.matchAll(TEXT_TYPE)].map(([, varying, length]): Limit | undefined =>
    length ? { length: Number(length), padded: !varying } : undefined,
  )

  function visit(part: Column, visible: Bitmap | null): Column {
    const shown = andBits(visible, part.validity, part.length)
    if (part.type.kind === 'string') {
      const limit = limits.shift()
      return limit ? fit(part, shown, limit, formatPath([field.name])) : part
    }
    const inside =
      part.type.kind === 'struct' || part.type.kind === 'variant'
        ? shown
        : part.children.length > 0
          ? visibleElements({ ...part, validity: shown })
          : null
    return { ...part, children: part.children.map((child) => visit(child, inside)) }
  }

  return visit(column, null)
}

function fit(column: Column, shown: Bitmap | null, { length, padded }: Limit, name: string): Column {
  const { offsets } = column
  if (!padded && offsets.every((end, index) => index === 0 || end - offsets[index - 1] <= length)) return column
  const values = toScalars(column).map((value, row) => {
    if (value === null || (shown && !getBit(shown, row))) return null
    const characters = Array.from(value as string)
    if (characters.slice(length).some((character) => character !== ' ')) {
      const type = `${padded ? 'CHAR' : 'VARCHAR'}(${length})`
      const message = `The column ${name} is ${type}, which cannot hold ${quote(value as string)}`
      throw new DeltaError('CONSTRAINT_VIOLATION', message, { column: name, constraint: type, value: value as string })
    }
    return characters.slice(0, length).join('') + (padded ? ' '.repeat(Math.max(0, length - characters.length)) : '')
  })
  return fromScalars(column.type, values)
}
