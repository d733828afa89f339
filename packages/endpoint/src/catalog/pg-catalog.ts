import { PG_TYPES, resultType, typeModifier } from '../postgres/values/types.ts'
import { isIdentity, type ListedColumn, type ListedObject, type Listing, noteOf, SYSTEM_SCHEMAS } from './listing.ts'
import { type SystemTable, table } from './table.ts'

/** The identifiers of the catalogs that comments are filed under. */
export const CATALOG_OIDS: Readonly<Record<string, number>> = { pg_class: 1259, pg_namespace: 2615, pg_type: 1247 }

const DELTA_METHOD = 2
const UTF8 = 6

const none = (): never[] => []

async function objectsOf(listing: Listing, kind: 'table' | 'view'): Promise<ListedObject[]> {
  return (await listing.names()).objects.filter(({ entry }) => entry.kind === kind)
}

function expressionOf({ field }: ListedColumn): string | undefined {
  return noteOf(field, 'generatedAs') ?? noteOf(field, 'default')
}

export function viewText({ entry }: ListedObject): string | undefined {
  return entry.kind === 'view' ? entry.text : undefined
}

async function comments(listing: Listing): Promise<{ oid: number; of: number; part: number; text?: string }[]> {
  const [{ schemas }, defined] = [await listing.names(), await listing.definitions()]
  const of = CATALOG_OIDS.pg_class
  return [
    ...schemas.map(({ oid, comment }) => ({ oid, of: CATALOG_OIDS.pg_namespace, part: 0, text: comment })),
    ...defined.comments.map(([{ oid }, text]) => ({ oid, of, part: 0, text })),
    ...defined.columns.map(({ object, number, field }) => ({
      oid: object.oid,
      of,
      part: number,
      text: noteOf(field, 'comment'),
    })),
  ].filter(({ text }) => text !== undefined)
}

export const PG_CATALOG: Readonly<Record<string, SystemTable>> = {
  pg_namespace: table(async (listing) => (await listing.names()).schemas, {
    INT: { oid: ({ oid }) => oid, nspowner: ({ owner }) => owner.oid },
    STRING: { nspname: ({ name }) => name },
    'ARRAY<STRING>': { nspacl: null },
  }),
  pg_class: table(async (listing) => (await listing.names()).objects, {
    INT: {
      oid: ({ oid }) => oid,
      relnamespace: ({ schema }) => schema.oid,
      relowner: ({ owner }) => owner.oid,
      relam: ({ entry }) => (entry.kind === 'table' ? DELTA_METHOD : 0),
      'reltype reloftype reltablespace reltoastrelid relchecks relpages': 0,
    },
    STRING: {
      relname: ({ name }) => name,
      relkind: ({ entry }) => (entry.kind === 'table' ? 'r' : 'v'),
      relpersistence: 'p',
      relreplident: 'd',
      relpartbound: null,
    },
    FLOAT: { reltuples: -1 },
    BOOLEAN: {
      'relhasindex relhasrules relhastriggers relhassubclass relrowsecurity relforcerowsecurity relispartition': false,
    },
    'ARRAY<STRING>': { 'relacl reloptions': null },
  }),
  pg_attribute: table(async (listing) => (await listing.definitions()).columns, {
    INT: {
      attrelid: ({ object }) => object.oid,
      attnum: ({ number }) => number,
      atttypid: ({ field }) => resultType(field.type).oid,
      attlen: ({ field }) => resultType(field.type).length,
      atttypmod: ({ field }) => typeModifier(field.type),
      attstattarget: -1,
      'attcollation attndims attinhcount': 0,
    },
    STRING: {
      attname: ({ field }) => field.name,
      attidentity: ({ field }) => (isIdentity(field) ? 'd' : ''),
      attgenerated: ({ field }) => (noteOf(field, 'generatedAs') ? 's' : ''),
      attstorage: 'p',
      attcompression: '',
    },
    BOOLEAN: {
      attnotnull: ({ field }) => !field.nullable,
      atthasdef: (column) => expressionOf(column) !== undefined,
      attisdropped: false,
      attislocal: true,
    },
    'ARRAY<STRING>': { 'attacl attoptions attfdwoptions': null },
  }),
  pg_attrdef: table(async (listing) => (await listing.definitions()).columns.filter(expressionOf), {
    INT: { adrelid: ({ object }) => object.oid, adnum: ({ number }) => number },
    STRING: { adbin: expressionOf },
  }),
  pg_description: table(comments, {
    INT: { objoid: ({ oid }) => oid, classoid: ({ of }) => of, objsubid: ({ part }) => part },
    STRING: { description: ({ text }) => text },
  }),
  pg_type: table(() => PG_TYPES, {
    INT: {
      oid: ({ oid }) => oid,
      typlen: ({ length }) => length,
      typarray: ({ arrayOid }) => arrayOid,
      typnamespace: SYSTEM_SCHEMAS[0].oid,
      typtypmod: -1,
      'typowner typrelid typelem typbasetype typcollation typndims': 0,
    },
    STRING: {
      typname: ({ name }) => name,
      typcategory: ({ category }) => category,
      typinput: ({ name }) => `${name}in`,
      typtype: 'b',
      typdelim: ',',
      typdefault: null,
    },
    BOOLEAN: { typnotnull: false, typisdefined: true },
  }),
  pg_tables: table((listing) => objectsOf(listing, 'table'), {
    STRING: {
      schemaname: ({ schema }) => schema.name,
      tablename: ({ name }) => name,
      tableowner: ({ owner }) => owner.name,
      tablespace: null,
    },
    BOOLEAN: { 'hasindexes hasrules hastriggers rowsecurity': false },
  }),
  pg_views: table((listing) => objectsOf(listing, 'view'), {
    STRING: {
      schemaname: ({ schema }) => schema.name,
      viewname: ({ name }) => name,
      viewowner: ({ owner }) => owner.name,
      definition: viewText,
    },
    INT: { oid: ({ oid }) => oid },
  }),
  pg_roles: table(async (listing) => (await listing.names()).roles, {
    INT: { oid: ({ oid }) => oid },
    STRING: { rolname: ({ name }) => name },
  }),
  pg_database: table(async (listing) => (await listing.names()).schemas.slice(0, 1), {
    INT: { oid: 1, datdba: ({ owner }) => owner.oid, encoding: UTF8, datconnlimit: -1, dattablespace: 0 },
    STRING: {
      datname: (_, { database }) => database,
      'datcollate datctype': 'C',
      datlocprovider: 'c',
      'daticulocale daticurules': null,
    },
    BOOLEAN: { datallowconn: true, datistemplate: false },
    'ARRAY<STRING>': { datacl: null },
  }),
  pg_settings: table(
    () => [
      ['max_index_keys', '32'],
      ['max_identifier_length', '255'],
    ],
    {
      STRING: { name: ([name]) => name, setting: ([, setting]) => setting },
    },
  ),
  pg_am: table(() => ['delta'], { INT: { oid: DELTA_METHOD }, STRING: { amname: (name) => name, amtype: 't' } }),
  pg_collation: table(none, { INT: { 'oid collnamespace': 0 }, STRING: { collname: null } }),
  pg_tablespace: table(none, { INT: { oid: 0 }, STRING: { spcname: null } }),
  pg_inherits: table(none, { INT: { 'inhrelid inhparent inhseqno': 0 } }),
  pg_index: table(none, {
    INT: { 'indexrelid indrelid': 0 },
    BOOLEAN: { 'indisprimary indisunique': false },
    'ARRAY<INT>': { indkey: null },
  }),
  pg_constraint: table(none, {
    INT: { 'oid connamespace conrelid confrelid conindid': 0 },
    STRING: { 'conname contype': null },
    'ARRAY<INT>': { 'conkey confkey': null },
  }),
}
