/**
 * SQL for Delta tables: Delta's statements, a catalog of names, and queries on DuckDB.
 * @module @siltlake/sql
 */
export { sqlSession } from './session.ts'
export type { ExecuteOptions, SqlDescription, SqlParams, SqlResult, SqlSession, SqlSessionOptions } from './types.ts'
