/**
 * Spark SQL expressions for Delta tables. Other packages take them as text, in options such as `where`; this one gives
 * the type of their parameters, and schemas from SQL.
 *
 * @module
 */
export type { Params } from './bind/params.ts'
export { parseSchema } from './syntax/schema.ts'
