import type { Parser } from './parser.ts'

/** How the statements of Spark and Databricks start that have no counterpart here. */
const STARTS = [
  ...'ANALYZE BEGIN CALL COMMIT DECLARE EXECUTE FSCK GENERATE LOAD MSCK ROLLBACK START UNCACHE UNDROP'.split(' '),
  ...['CREATE', 'CREATE OR REPLACE', 'DROP'].flatMap((verb) =>
    ['BLOOMFILTER INDEX', 'CATALOG', 'FUNCTION', 'TEMPORARY FUNCTION', 'MATERIALIZED VIEW', 'PROCEDURE', 'VOLUME'].map(
      (what) => `${verb} ${what}`,
    ),
  ),
  'CLEAR CACHE',
  'CREATE OR REFRESH',
  'CREATE STREAMING TABLE',
  'SHOW TABLE EXTENDED',
].map((start) => start.split(' '))

/** Without a name after them, these end in the name of a table or a setting. */
const BEFORE_NAME = ['DESCRIBE FUNCTION', 'DESC FUNCTION', 'SET VAR', 'SET VARIABLE'].map((start) => start.split(' '))

export function checkSupported(parser: Parser): void {
  const start = [...STARTS, ...(parser.seesName(2) ? BEFORE_NAME : [])].find((words) => parser.sees(...words))
  if (start) throw parser.unsupported(`${start.join(' ')} statements are not supported`)
}
