import type { Row } from '@siltlake/core/internal'
import type { WriteOptions } from '@siltlake/write'
import { checkWriteOptions } from '@siltlake/write/internal'

export const SINK_OPTIONS = [
  'partitionBy',
  'clusterBy',
  'schema',
  'properties',
  'mergeSchema',
  'optimizeWrite',
  'userMetadata',
] as const

/** The options of `write` that apply to each of many appends. */
export type SinkOptions<Output = Row> = Pick<WriteOptions<Output>, (typeof SINK_OPTIONS)[number]>

export function writeOptionsOf(options: SinkOptions): SinkOptions {
  const picked = Object.fromEntries(SINK_OPTIONS.map((name) => [name, options[name]]))
  checkWriteOptions(picked)
  return picked
}
