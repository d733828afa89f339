import { getProperty, getSetting, type Session } from '@siltlake/config/internal'
import {
  DeltaError,
  type Field,
  FIELD_KEYS,
  findField,
  mapFields,
  quote,
  schemaFromJson,
  structType,
  type StructType,
} from '@siltlake/core/internal'
import type { Metadata, Protocol, StringMap } from './actions/actions.ts'
import { nestedIdsOf } from './iceberg/nested-ids.ts'
import { storedProperty } from './protocol/features.ts'
import { supports } from './protocol/protocol.ts'

export type ColumnMapping = 'none' | 'name' | 'id'

export function mappingOf(properties: StringMap): ColumnMapping {
  const mode = storedProperty(properties, 'delta.columnMapping.mode')
  return mode === 'name' || mode === 'id' ? mode : 'none'
}

/** How a table's columns lie in its files and its log. */
export class TableLayout {
  readonly metadata: Metadata
  readonly protocol: Protocol
  readonly schema: StructType
  readonly mapping: ColumnMapping
  readonly partitionFields: readonly Field[]
  /** The columns that are not partition columns. */
  readonly dataSchema: StructType

  constructor(metadata: Metadata, protocol: Protocol) {
    this.metadata = metadata
    this.protocol = protocol
    this.schema = schemaFromJson(metadata.schemaString)
    this.mapping = supports(protocol, 'columnMapping') ? mappingOf(metadata.configuration) : 'none'
    this.partitionFields = metadata.partitionColumns.map((name) => {
      const found = findField(this.schema, name)
      if (found) return found
      throw new DeltaError('CORRUPT_LOG', `The partition column ${quote(name)} is not in the table's schema`, {
        column: name,
      })
    })
    this.dataSchema = structType(this.schema.fields.filter((f) => !this.partitionFields.includes(f)))
  }

  get properties(): StringMap {
    return this.metadata.configuration
  }

  /** The name that files, partition values and statistics use. */
  physicalName({ name, metadata }: Field): string {
    const physical = metadata[FIELD_KEYS.physicalName]
    return this.mapping !== 'none' && typeof physical === 'string' ? physical : name
  }

  /** The table's columns, or any part of them, with the names and ids that they have in Parquet. */
  toPhysical(schema: StructType): StructType {
    return mapFields(schema, (f) => {
      const id = this.mapping === 'none' ? undefined : f.metadata[FIELD_KEYS.columnId]
      const nested = FIELD_KEYS.nestedIds in f.metadata && { [FIELD_KEYS.parquetNestedIds]: nestedIdsOf(f) }
      const metadata = id === undefined ? {} : { [FIELD_KEYS.parquetId]: id, ...nested }
      return { ...f, name: this.physicalName(f), metadata }
    })
  }

  /** The fields along a path of names through structs; undefined if there is no such column. */
  fieldsOn(path: readonly string[]): Field[] | undefined {
    const fields: Field[] = []
    for (const name of path) {
      const parent = fields.at(-1)?.type ?? this.schema
      const found = parent.kind === 'struct' ? findField(parent, name) : undefined
      if (!found) return undefined
      fields.push(found)
    }
    return fields
  }

  /** The codec of new files. */
  compression(session: Session): 'uncompressed' | 'snappy' | 'gzip' | 'zstd' | 'lz4_raw' {
    return (
      getProperty(session, this.properties, 'delta.parquet.compression.codec') ??
      getSetting(session, 'spark.sql.parquet.compression.codec')
    )
  }
}
