// Every kind of statement, and what it needs. `s.t` and `s.v` are the table and the view that grants are on.
import type { Statement } from '@siltlake/sql/internal'

/** By what is needed besides USAGE, which only `nothing` does without. `own` is to own the schema and all in it. */
export type Needs = Partial<
  Record<
    | 'nothing'
    | 'USAGE'
    | 'SELECT'
    | 'MODIFY'
    | 'CREATE'
    | 'SELECT MODIFY'
    | 'SELECT CREATE'
    | 'see'
    | 'see CREATE'
    | 'own'
    | 'admin',
    string[]
  >
>

const MERGE = 'USING (VALUES (1)) AS o(id) ON t.id = o.id WHEN MATCHED THEN DELETE'
const ROW = "VALUES (7, 'x', 'a')"

export const STATEMENTS: Record<Statement['kind'], Needs> = {
  SELECT: {
    nothing: ['SELECT current_user()'],
    SELECT: ['SELECT * FROM s.t', 'SELECT * FROM s.v', "SELECT * FROM table_changes('s.t', 0)"],
    admin: ['SELECT * FROM delta.`$DIR/outside`', 'SELECT * FROM csv.`$DIR/landing`'],
  },
  EXPLAIN: {
    SELECT: ['EXPLAIN SELECT * FROM s.t'],
    MODIFY: [`EXPLAIN INSERT INTO s.t ${ROW}`],
    'SELECT MODIFY': ['EXPLAIN DELETE FROM s.t WHERE id = 1'],
  },
  'CACHE SELECT': { SELECT: ['CACHE SELECT * FROM s.t'] },
  SET: {
    nothing: ['SET', 'SET -v', 'SET silt.threads', 'SET spark.sql.sources.partitionOverwriteMode = dynamic'],
    admin: ['SET silt.threads = 1', 'SET spark.databricks.delta.retentionDurationCheck.enabled = false'],
  },
  RESET: { nothing: ['RESET'], admin: ['RESET silt.memory.limit'] },
  USE: { USAGE: ['USE s'] },
  'USE CATALOG': { nothing: ['USE CATALOG main'] },
  'CREATE SCHEMA': { admin: ['CREATE SCHEMA n'] },
  'ALTER SCHEMA': { own: ["COMMENT ON SCHEMA s IS 'x'"] },
  'DROP SCHEMA': { own: ['DROP SCHEMA IF EXISTS s CASCADE'] },
  'CREATE TABLE': {
    CREATE: ['CREATE TABLE s.n (a INT)'],
    'see CREATE': ['CREATE TABLE s.n LIKE s.t'],
    'SELECT CREATE': ['CREATE TABLE s.n AS SELECT * FROM s.t'],
    own: ['CREATE OR REPLACE TABLE s.t (a INT)'],
    admin: ["CREATE TABLE s.n LOCATION '$DIR/outside'", 'CREATE TABLE delta.`$DIR/new` (a INT)'],
  },
  CLONE: {
    'SELECT CREATE': ['CREATE TABLE s.n CLONE s.t', 'CREATE TABLE s.n SHALLOW CLONE s.t VERSION AS OF 1'],
    admin: ["CREATE TABLE s.n CLONE s.t LOCATION '$DIR/new'", 'CREATE TABLE s.n CLONE delta.`$DIR/outside`'],
  },
  'ALTER TABLE': {
    own: ['ALTER TABLE s.t ADD COLUMN more INT', "ALTER TABLE s.t SET TBLPROPERTIES ('a' = 'b')"],
    admin: ["ALTER TABLE s.t SET TBLPROPERTIES ('write.data.path' = '$DIR/new')"],
  },
  'DROP TABLE': { own: ['DROP TABLE IF EXISTS s.t'] },
  'CREATE VIEW': {
    SELECT: ['CREATE TEMPORARY VIEW n AS SELECT * FROM s.t'],
    'SELECT CREATE': ['CREATE VIEW s.n AS SELECT * FROM s.t'],
    own: ['CREATE OR REPLACE VIEW s.v AS SELECT 1 AS a'],
  },
  'ALTER VIEW': { own: ['ALTER VIEW s.v AS SELECT 1 AS a'] },
  'DROP VIEW': { own: ['DROP VIEW s.v'] },
  RENAME: { own: ['ALTER TABLE s.t RENAME TO n'], admin: ['ALTER TABLE s.t RENAME TO default.n'] },
  'SET LOCATION': { admin: ["ALTER TABLE s.e SET LOCATION '$DIR/outside'"] },
  REFRESH: { see: ['REFRESH s.t'] },
  INSERT: {
    MODIFY: [`INSERT INTO s.t ${ROW}`, `INSERT OVERWRITE s.t ${ROW}`],
    'SELECT MODIFY': ['INSERT INTO s.t SELECT * FROM s.t', `INSERT INTO s.t REPLACE WHERE id = 7 ${ROW}`],
    own: [`INSERT WITH SCHEMA EVOLUTION INTO s.t ${ROW}`],
  },
  UPDATE: { 'SELECT MODIFY': ["UPDATE s.t SET word = 'x'"] },
  DELETE: { MODIFY: ['DELETE FROM s.t'], 'SELECT MODIFY': ['DELETE FROM s.t WHERE id = 1'] },
  MERGE: { 'SELECT MODIFY': [`MERGE INTO s.t ${MERGE}`], own: [`MERGE WITH SCHEMA EVOLUTION INTO s.t ${MERGE}`] },
  TRUNCATE: { MODIFY: ['TRUNCATE s.t'], 'SELECT MODIFY': ["TRUNCATE s.t PARTITION (k = 'a')"] },
  OPTIMIZE: {
    MODIFY: ['OPTIMIZE s.t'],
    'SELECT MODIFY': ["OPTIMIZE s.t WHERE k = 'a'"],
    admin: ["OPTIMIZE '$DIR/outside'"],
  },
  REORG: {
    MODIFY: ['REORG TABLE s.t APPLY (PURGE)'],
    own: ['REORG TABLE s.e APPLY (UPGRADE UNIFORM (ICEBERG_COMPAT_VERSION = 2))'],
  },
  VACUUM: { MODIFY: ['VACUUM s.t'], 'SELECT MODIFY': ['VACUUM s.t DRY RUN'], admin: ["VACUUM '$DIR/outside'"] },
  RESTORE: { 'SELECT MODIFY': ['RESTORE s.t TO VERSION AS OF 0'] },
  CONVERT: { own: ['CONVERT TO DELTA s.t'], admin: ['CONVERT TO DELTA parquet.`$DIR/outside`'] },
  'COPY INTO': { admin: ["COPY INTO s.t FROM '$DIR/landing' FILEFORMAT = CSV FORMAT_OPTIONS ('header' = 'true')"] },
  DESCRIBE: { see: ['DESCRIBE EXTENDED s.t'], SELECT: ['DESCRIBE EXTENDED s.v'] },
  'DESCRIBE QUERY': { SELECT: ['DESCRIBE QUERY SELECT * FROM s.t'] },
  'DESCRIBE SCHEMA': { USAGE: ['DESCRIBE SCHEMA s'] },
  'DESCRIBE HISTORY': { SELECT: ['DESCRIBE HISTORY s.t'] },
  'DESCRIBE DETAIL': { see: ['DESCRIBE DETAIL s.t'] },
  'SHOW TABLES': { USAGE: ['SHOW TABLES IN s'] },
  'SHOW VIEWS': { USAGE: ['SHOW VIEWS IN s'] },
  'SHOW SCHEMAS': { nothing: ['SHOW SCHEMAS'] },
  'SHOW CATALOGS': { nothing: ['SHOW CATALOGS'] },
  'SHOW FUNCTIONS': { nothing: ["SHOW FUNCTIONS LIKE 'abs'"] },
  'SHOW CURRENT SCHEMA': { nothing: ['SHOW CURRENT SCHEMA'] },
  'SHOW COLUMNS': { see: ['SHOW COLUMNS IN s.t'] },
  'SHOW PARTITIONS': { SELECT: ['SHOW PARTITIONS s.t'] },
  'SHOW TBLPROPERTIES': { see: ['SHOW TBLPROPERTIES s.t'] },
  'SHOW CREATE TABLE': { see: ['SHOW CREATE TABLE s.e'] },
  'CREATE USER': { admin: ['CREATE USER n'] },
  'CREATE GROUP': { admin: ['CREATE GROUP n'] },
  'CREATE SERVICE PRINCIPAL': { admin: ['CREATE SERVICE PRINCIPAL n'] },
  'ALTER USER': { admin: ["ALTER USER other PASSWORD 'new'"] },
  'ALTER GROUP': { admin: ['ALTER GROUP admins ADD USER other'] },
  'ALTER SERVICE PRINCIPAL': { admin: ['ALTER SERVICE PRINCIPAL robot ADD SECRET'] },
  'DROP USER': { admin: ['DROP USER other'] },
  'DROP GROUP': { admin: ['DROP GROUP team'] },
  'DROP SERVICE PRINCIPAL': { admin: ['DROP SERVICE PRINCIPAL robot'] },
  'SHOW USERS': { nothing: ['SHOW USERS'] },
  'SHOW GROUPS': { nothing: ['SHOW GROUPS'], admin: ['SHOW GROUPS WITH USER other'] },
  'SHOW SERVICE PRINCIPALS': { nothing: ['SHOW SERVICE PRINCIPALS'] },
  'SHOW SECRETS': { admin: ['SHOW SECRETS FOR robot'] },
  GRANT: {
    own: ['GRANT SELECT ON s.t TO other', 'GRANT USAGE ON SCHEMA s TO other'],
    admin: ['GRANT SELECT ON CATALOG TO other'],
  },
  DENY: { own: ['DENY SELECT ON VIEW s.v TO other'] },
  REVOKE: { own: ['REVOKE ALL PRIVILEGES ON SCHEMA s FROM reader'] },
  'ALTER OWNER': {
    own: ['ALTER TABLE s.t OWNER TO other', 'ALTER SCHEMA s OWNER TO other'],
    admin: ['ALTER VIEW s.v OWNER TO other'],
  },
  'SHOW GRANTS': { nothing: ['SHOW GRANTS'], own: ['SHOW GRANTS ON s.t'], admin: ['SHOW GRANTS other'] },
  'SHOW AUDIT LOG': { admin: ['SHOW AUDIT LOG'] },
}
