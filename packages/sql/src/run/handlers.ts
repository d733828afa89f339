import { ACCESS_HANDLERS } from '../access/run/handlers.ts'
import type { Statement } from '../syntax/statements.ts'
import { alterTable } from './alter-table.ts'
import { copyInto } from './copy-into.ts'
import { cloneTable, create } from './create-table.ts'
import { changeRows, truncate } from './delete-update.ts'
import { describe, describeDetail, describeHistory, describeQuery, describeSchema } from './describe.ts'
import { insert } from './insert.ts'
import { mergeRows } from './merge.ts'
import { drop, refresh, rename, setLocation } from './names.ts'
import type { Handler } from './outcome.ts'
import { cacheSelect, explain, select } from './queries.ts'
import { alterSchema, createSchema, dropSchema, use, useCatalog } from './schemas.ts'
import { reset, set } from './settings.ts'
import { showCreate } from './show-create.ts'
import * as show from './show.ts'
import { convertFolder, restoreTable, rewriteFiles, vacuumTable } from './upkeep.ts'
import { alterView, createView } from './views.ts'

const HANDLERS: { readonly [Kind in Statement['kind']]: Handler<Kind> } = {
  SELECT: select,
  EXPLAIN: explain,
  'CACHE SELECT': cacheSelect,
  SET: set,
  RESET: reset,
  USE: use,
  'USE CATALOG': useCatalog,
  'CREATE SCHEMA': createSchema,
  'ALTER SCHEMA': alterSchema,
  'DROP SCHEMA': dropSchema,
  'CREATE TABLE': create,
  CLONE: cloneTable,
  'ALTER TABLE': alterTable,
  'DROP TABLE': drop,
  'CREATE VIEW': createView,
  'ALTER VIEW': alterView,
  'DROP VIEW': drop,
  RENAME: rename,
  'SET LOCATION': setLocation,
  REFRESH: refresh,
  INSERT: insert,
  UPDATE: changeRows,
  DELETE: changeRows,
  MERGE: mergeRows,
  TRUNCATE: truncate,
  OPTIMIZE: rewriteFiles,
  REORG: rewriteFiles,
  VACUUM: vacuumTable,
  RESTORE: restoreTable,
  CONVERT: convertFolder,
  'COPY INTO': copyInto,
  DESCRIBE: describe,
  'DESCRIBE QUERY': describeQuery,
  'DESCRIBE SCHEMA': describeSchema,
  'DESCRIBE HISTORY': describeHistory,
  'DESCRIBE DETAIL': describeDetail,
  'SHOW TABLES': show.showTables,
  'SHOW VIEWS': show.showViews,
  'SHOW SCHEMAS': show.showSchemas,
  'SHOW CATALOGS': show.showCatalogs,
  'SHOW FUNCTIONS': show.showFunctions,
  'SHOW CURRENT SCHEMA': show.showCurrentSchema,
  'SHOW COLUMNS': show.showColumns,
  'SHOW PARTITIONS': show.showPartitions,
  'SHOW TBLPROPERTIES': show.showProperties,
  'SHOW CREATE TABLE': showCreate,
  ...ACCESS_HANDLERS,
}

export const STATEMENT_KINDS: readonly string[] = Object.keys(HANDLERS)

export function handlerOf({ kind }: Statement): Handler<Statement['kind']> {
  return HANDLERS[kind] as Handler<Statement['kind']>
}
