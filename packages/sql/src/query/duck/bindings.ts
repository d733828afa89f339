import type * as Bindings from '@duckdb/node-bindings'
import { DeltaError, messageOf } from '@siltlake/core/internal'

/** DuckDB's C API, once `loadDuckDb` has finished. */
export let duck: typeof Bindings

export async function loadDuckDb(): Promise<void> {
  try {
    duck ??= ((await import('@duckdb/node-bindings')) as unknown as { default: typeof Bindings }).default
  } catch (cause) {
    const message = `Queries need DuckDB, which does not load on ${process.platform} ${process.arch}: ${messageOf(cause)}`
    throw new DeltaError('UNSUPPORTED_FEATURE', message, { feature: 'duckdb', cause })
  }
}
