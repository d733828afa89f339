import { getRetention, type RetentionKey } from '@siltlake/config/internal'
import type { TableSnapshot } from '../snapshot.ts'

/** The time at or before which things under this retention have expired; -Infinity when nothing ever does. */
export function expiryCutoff({ table, properties }: TableSnapshot, key: RetentionKey): number {
  return Date.now() - (getRetention(table.session, properties, key).millis ?? Infinity)
}
