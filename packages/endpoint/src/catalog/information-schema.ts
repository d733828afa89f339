import type { DataType } from '@siltlake/core/internal'
import { sqlTypeName } from '@siltlake/expr/internal'
import { resultType } from '../postgres/values/types.ts'
import { isIdentity, type Listing, noteOf } from './listing.ts'
import { viewText } from './pg-catalog.ts'
import { type SystemTable, table } from './table.ts'

/** In bits. */
const PRECISIONS: Readonly<Record<string, number>> = { int2: 16, int4: 32, int8: 64, float4: 24, float8: 53 }

const database = (_: unknown, listing: Listing): string => listing.database
const yesOrNo = (holds: boolean): string => (holds ? 'YES' : 'NO')

function precisionOf(type: DataType): number | undefined {
  return type.kind === 'decimal' ? type.precision : PRECISIONS[resultType(type).name]
}

const CONSTRAINT_NAMES = 'constraint_catalog constraint_schema constraint_name table_catalog table_schema table_name'

export const INFORMATION_SCHEMA: Readonly<Record<string, SystemTable>> = {
  schemata: table(async (listing) => (await listing.names()).schemas, {
    STRING: { catalog_name: database, schema_name: ({ name }) => name, schema_owner: ({ owner }) => owner.name },
  }),
  tables: table(async (listing) => (await listing.names()).objects, {
    STRING: {
      table_catalog: database,
      table_schema: ({ schema }) => schema.name,
      table_name: ({ name }) => name,
      table_type: ({ entry }) => (entry.kind === 'table' ? 'BASE TABLE' : 'VIEW'),
      is_insertable_into: ({ entry }) => yesOrNo(entry.kind === 'table'),
    },
  }),
  views: table(async (listing) => (await listing.names()).objects.filter(viewText), {
    STRING: {
      table_catalog: database,
      table_schema: ({ schema }) => schema.name,
      table_name: ({ name }) => name,
      view_definition: viewText,
    },
  }),
  columns: table(async (listing) => (await listing.definitions()).columns, {
    STRING: {
      table_catalog: database,
      table_schema: ({ object }) => object.schema.name,
      table_name: ({ object }) => object.name,
      column_name: ({ field }) => field.name,
      column_default: ({ field }) => noteOf(field, 'default'),
      is_nullable: ({ field }) => yesOrNo(field.nullable),
      data_type: ({ field }) => resultType(field.type).sqlName,
      full_data_type: ({ field }) => noteOf(field, 'charType') ?? sqlTypeName(field.type),
      udt_schema: 'pg_catalog',
      udt_name: ({ field }) => resultType(field.type).name,
      is_identity: ({ field }) => yesOrNo(isIdentity(field)),
      is_generated: ({ field }) => (noteOf(field, 'generatedAs') ? 'ALWAYS' : 'NEVER'),
      generation_expression: ({ field }) => noteOf(field, 'generatedAs'),
      comment: ({ field }) => noteOf(field, 'comment'),
    },
    INT: {
      ordinal_position: ({ number }) => number,
      character_maximum_length: null,
      numeric_precision: ({ field }) => precisionOf(field.type),
      numeric_scale: ({ field: { type } }) => (type.kind === 'decimal' ? type.scale : null),
      datetime_precision: ({ field }) => (field.type.kind.startsWith('timestamp') ? 6 : null),
    },
  }),
  table_constraints: table(() => [], { STRING: { [`${CONSTRAINT_NAMES} constraint_type`]: null } }),
  key_column_usage: table(() => [], {
    STRING: { [`${CONSTRAINT_NAMES} column_name`]: null },
    INT: { ordinal_position: null },
  }),
}
