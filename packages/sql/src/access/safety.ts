// The settings and table properties that are an admin's alone.
import { canonicalKey, FIXED_SETTINGS, PROPERTIES, type SettingKey, SETTINGS } from '@siltlake/config/internal'
import { getOwn } from '@siltlake/core/internal'

const DEFAULTS = 'spark.databricks.delta.properties.defaults.'

/** Of the settings that have an effect, these are anyone's. A new one is an admin's until it is listed. */
const OPEN_SETTINGS: readonly string[] = [
  'spark.sql.files.maxRecordsPerFile',
  'spark.sql.parquet.compression.codec',
  'spark.sql.sources.partitionOverwriteMode',
  'spark.databricks.delta.changeDataFeed.timestampOutOfRange.enabled',
  'spark.databricks.delta.autoCompact.enabled',
  'spark.databricks.delta.autoCompact.maxFileSize',
  'spark.databricks.delta.autoCompact.minNumFiles',
  'spark.databricks.delta.commitInfo.userMetadata',
  'spark.databricks.delta.optimize.maxFileSize',
  'spark.databricks.delta.optimizeWrite.enabled',
  'spark.databricks.delta.write.txnAppId',
  'spark.databricks.delta.write.txnVersion',
] satisfies SettingKey[]

/** Other engines write where such a property says, as Iceberg's do with `write.data.path`. */
const NAMES_A_PLACE = /(?:^|\.)(?:path|location|directory)$|^delta\.redirect/i

export function isOpenSetting(key: string): boolean {
  if (/^silt\./i.test(key)) return false
  if (!key.startsWith(DEFAULTS)) return OPEN_SETTINGS.includes(key) || !Object.hasOwn(SETTINGS, key)
  // A structural default reaches only new tables. The others would act on tables that the user does not own.
  const property = canonicalKey(`delta.${key.slice(DEFAULTS.length)}`)
  return 'structural' in (getOwn<object>(PROPERTIES, property) ?? {})
}

/** Any other key could be a credential that `spark-defaults.conf` holds for Spark. */
export function isVisibleSetting(key: string): boolean {
  if (NAMES_A_PLACE.test(key)) return false
  return Object.hasOwn(SETTINGS, key) || Object.hasOwn(FIXED_SETTINGS, key) || key.startsWith(DEFAULTS)
}

export function namesPlace(property: string): boolean {
  return NAMES_A_PLACE.test(property.trim())
}
