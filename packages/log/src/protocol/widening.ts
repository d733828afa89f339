import {
  type DataType,
  DeltaError,
  type Field,
  FIELD_KEYS,
  formatPath,
  formatType,
  isIntegral,
  isJsonObject,
  type JsonValue,
  mapFields,
  sameType,
  type StructType,
  typeFromJson,
  typeToJson,
} from '@siltlake/core/internal'

const INTEGERS = ['byte', 'short', 'integer', 'long']
const DIGITS = [3, 5, 10, 19]

/** Whether the typeWidening feature allows a column to change from one type to the other. */
export function isWidening(from: DataType, to: DataType): boolean {
  if (to.kind === 'decimal') {
    const wholeDigits = to.precision - to.scale
    if (from.kind !== 'decimal') return isIntegral(from) && wholeDigits >= (from.kind === 'long' ? 20 : 10)
    return !sameType(from, to) && to.scale >= from.scale && wholeDigits >= from.precision - from.scale
  }
  if (to.kind === 'double') return from.kind === 'float' || (isIntegral(from) && from.kind !== 'long')
  if (to.kind === 'timestamp_ntz') return from.kind === 'date'
  return isIntegral(from) && INTEGERS.indexOf(to.kind) > INTEGERS.indexOf(from.kind)
}

/** One step of a field's history. `fieldPath` leads from the field through `element`, `key` and `value`. */
export interface TypeChange {
  readonly from: DataType
  readonly to: DataType
  readonly fieldPath: readonly string[]
}

function recorded(field: Field): readonly JsonValue[] {
  const changes = field.metadata[FIELD_KEYS.typeChanges]
  return Array.isArray(changes) ? changes : []
}

export function withTypeChanges(field: Field, changes: readonly TypeChange[]): Field {
  if (changes.length === 0) return field
  const added = changes.map(({ from, to, fieldPath }) => ({
    fromType: typeToJson(from),
    toType: typeToJson(to),
    fieldPath: fieldPath.length > 0 ? fieldPath.join('.') : undefined,
  }))
  return { ...field, metadata: { ...field.metadata, [FIELD_KEYS.typeChanges]: [...recorded(field), ...added] } }
}

export function typeChangesOf(field: Field): Pick<TypeChange, 'from' | 'to'>[] {
  return recorded(field)
    .filter(isJsonObject)
    .map(({ fromType, toType }) => ({ from: recordedType(fromType), to: recordedType(toType) }))
}

export function wasFloat(field: Field): boolean {
  return recorded(field).some((change) => isJsonObject(change) && change.fromType === 'float')
}

/** The preview of the feature also let an integer become any decimal with room for its digits. */
function isReadableChange(from: DataType, to: DataType): boolean {
  const fits =
    to.kind === 'decimal' && isIntegral(from) && to.precision - to.scale >= DIGITS[INTEGERS.indexOf(from.kind)]
  return fits || isWidening(from, to) || sameType(from, to) || from.kind === 'void'
}

/** CHAR and VARCHAR are strings in files. */
function recordedType(json: JsonValue | undefined): DataType {
  return typeFromJson(typeof json === 'string' && /^(var)?char\(/.test(json) ? 'string' : json)
}

/** Readers must refuse a table whose history has a change that they do not know. */
export function checkTypeChanges(schema: StructType, table: string): void {
  mapFields(schema, (field, path) => {
    for (const { from, to } of typeChangesOf(field)) {
      if (isReadableChange(from, to)) continue
      const column = formatPath(path)
      const message = `Cannot read ${table}: ${column} was changed from ${formatType(from)} to ${formatType(to)}, which typeWidening does not allow`
      throw new DeltaError('UNSUPPORTED_FEATURE', message, { table, column, feature: 'typeWidening' })
    }
    return field
  })
}
