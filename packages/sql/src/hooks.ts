import { icebergMetadata } from '@siltlake/iceberg'
import type { Hook } from '@siltlake/log'
import { autoCompact } from '@siltlake/optimize'

const STANDARD: readonly Hook[] = [icebergMetadata, autoCompact]

/** The hooks that table properties can ask for, and the caller's, which win by name. */
export function withStandardHooks(own: readonly Hook[] = []): Hook[] {
  return [...own, ...STANDARD.filter(({ name }) => !own.some((hook) => hook.name === name))]
}
