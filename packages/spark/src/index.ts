/**
 * A Spark Connect client: SQL on a Spark cluster, with results in Siltlake's exact types.
 * @module @siltlake/spark
 */
export type { TlsOptions } from './channel.ts'
export {
  type ConnectSparkOptions,
  connectSpark,
  type SparkConnection,
  type SparkSettings,
  type SparkSqlOptions,
} from './connection.ts'
export type { SparkResult } from './result.ts'
