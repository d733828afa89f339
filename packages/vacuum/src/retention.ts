import { formatInterval, getRetention, getSetting } from '@siltlake/config/internal'
import { DeltaError, quote } from '@siltlake/core/internal'
import type { TableSnapshot } from '@siltlake/log/internal'
import type { VacuumRetention } from './types.ts'

const HOUR = 3_600_000
const PROPERTY = 'delta.deletedFileRetentionDuration'
export const RETENTION_CHECK = 'spark.databricks.delta.retentionDurationCheck.enabled'

export function tableRetention({ table, properties }: TableSnapshot): Omit<VacuumRetention, 'cutoff'> {
  const { millis = Infinity, source } = getRetention(table.session, properties, PROPERTY)
  return { millis, source }
}

export function chooseRetention(
  snapshot: TableSnapshot,
  retainHours: number | undefined,
  now: number,
): VacuumRetention {
  if (
    retainHours !== undefined &&
    !(Number.isFinite(retainHours) && retainHours >= 0 && Number.isFinite(retainHours * HOUR))
  ) {
    throw new DeltaError(
      'INVALID_ARGUMENT',
      `retainHours must be a number, 0 or more, not ${quote(String(retainHours))}`,
    )
  }
  const { location: table } = snapshot
  const own = tableRetention(snapshot)
  const chosen = retainHours === undefined ? own : { millis: Math.ceil(retainHours * HOUR), source: 'retainHours' }
  const checked = getSetting(snapshot.table.session, RETENTION_CHECK)
  if (own.millis === Infinity && (checked || chosen === own)) {
    const message = `Cannot vacuum ${table}: its ${PROPERTY} is not an interval. Set it to one, such as 7 days`
    throw new DeltaError('INVALID_CONFIG', message, { table, key: PROPERTY })
  }
  if (checked && chosen.millis < own.millis) {
    const message = `${table} has a retention of ${formatInterval(own.millis).replace('interval ', '')}. With less, files that readers and writers still need could go. Lower ${PROPERTY}, or set ${RETENTION_CHECK}=false`
    throw new DeltaError('UNSAFE_VACUUM', message, { table, key: RETENTION_CHECK })
  }
  return { ...chosen, cutoff: now - chosen.millis }
}

/** A file that the log has never named may be a running writer's, so it gets an hour whatever the retention. */
export function orphanCutoff({ cutoff, millis }: VacuumRetention): number {
  return cutoff - Math.max(0, HOUR - millis)
}
