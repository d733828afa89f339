import { mapAll } from '@siltlake/compute/internal'
import type { ConfigValues } from '@siltlake/config'
import { DeltaError, FIELD_KEYS, findField, mapFields, structType, type StructType } from '@siltlake/core/internal'
import { parseSchema } from '@siltlake/expr/internal'
import {
  type AddFile,
  begin,
  encodeLogPath,
  resolveTable,
  type TableRef,
  TableTransaction,
} from '@siltlake/log/internal'
import { openParquet, type ParquetFile, planRead, variantForms } from '@siltlake/parquet-io/internal'
import { checkNoNewConstraint } from '../definition.ts'
import {
  checkPlanOptions,
  commitPlan,
  EMPTY_PLAN,
  type PlannedChange,
  type DryRunOptions,
  uncommitted,
} from '../plan.ts'
import { footerStatistics } from './footer-statistics.ts'
import { type FolderFile, listDataFiles } from './listing.ts'
import { partitionColumns, partitionValuesOf } from './partitions.ts'
import { SchemaUnion } from './schema-union.ts'

export interface ConvertOptions extends DryRunOptions {
  /** The partition columns with their types, such as `day DATE, country STRING`. Else the folders' names decide. */
  readonly partitionBy?: string | StructType
  /** The new table's properties. */
  readonly properties?: ConfigValues
}

/** Spark's metrics of CONVERT. */
export interface ConvertMetrics {
  readonly numConvertedFiles: number
}

const FOOTERS_AT_ONCE = 16

/** Makes a folder of Parquet files a table, by giving it a log. The files stay as they are. A table is left alone. */
export async function convert(folder: TableRef, options: ConvertOptions = {}): Promise<PlannedChange<ConvertMetrics>> {
  checkPlanOptions('convert', options, ['partitionBy', 'properties'])
  const { signal, onProgress } = options
  const declared = declaredColumns(options.partitionBy)
  const table = resolveTable(folder)
  // A table that cannot be written needs no converting either.
  const existing = await table.latest({ signal, fresh: true })
  const txn = existing ? new TableTransaction(table, existing, options) : await begin(table, options)
  if (txn.snapshot) return uncommitted(txn, EMPTY_PLAN, { numConvertedFiles: 0 })

  const files = await listDataFiles(txn)
  // The footers are read twice rather than kept, as which statistics are wanted depends on all of them.
  const readFooters = <T>(phase: string, use: (parquet: ParquetFile, file: FolderFile) => T): Promise<T[]> => {
    let done = 0
    return mapAll(files, FOOTERS_AT_ONCE, async (file) => {
      const result = use(await openParquet(table.root.source(file.path, file.size), { signal }), file)
      onProgress?.({ phase, unit: 'files', done: ++done, total: files.length })
      return result
    })
  }
  const union = new SchemaUnion()
  let isShredded = false
  const schemas = await readFooters('schema', (parquet) => {
    const shape = union.schemaOf(parquet)
    isShredded ||= variantForms(planRead(parquet, shape.schema)).shredded > 0
    return shape
  })
  const stored = union.unite(schemas)
  define(txn, stored, partitionColumns(table.root, files, stored, declared), options)
  if (isShredded) txn.updateMetadata({ properties: { 'delta.feature.variantShredding-preview': 'supported' } })

  const statisticsOf = footerStatistics(txn)
  const add = await readFooters('statistics', (parquet, file): AddFile => ({
    kind: 'add',
    path: encodeLogPath(file.relative),
    partitionValues: partitionValuesOf(txn, file),
    size: file.size,
    modificationTime: Math.trunc(file.modifiedAt),
    dataChange: true,
    ...statisticsOf(parquet),
  }))
  const plan = { add, remove: [] }
  const metrics = { numConvertedFiles: add.length }
  if (options.dryRun) return uncommitted(txn, plan, metrics)
  const partitionedBy = [...txn.layout.metadata.partitionColumns]
  const parameters = { numFiles: add.length, partitionedBy, collectStats: true, sourceFormat: 'parquet' }
  return commitPlan(txn, plan, { operation: 'CONVERT', parameters, metrics, checkpoint: true })
}

function declaredColumns(partitionBy: ConvertOptions['partitionBy']): StructType | undefined {
  if (typeof partitionBy === 'string') return parseSchema(partitionBy)
  if (partitionBy === undefined || partitionBy?.kind === 'struct') return partitionBy
  throw new DeltaError('INVALID_ARGUMENT', "partitionBy must give the columns with their types, such as 'day DATE'")
}

function define(
  txn: TableTransaction,
  stored: StructType,
  partitions: StructType,
  { properties }: ConvertOptions,
): void {
  const fields = [
    ...stored.fields.map((field) => findField(partitions, field.name) ?? field),
    ...partitions.fields.filter(({ name }) => !findField(stored, name)),
  ]
  // Should the table get column mapping, its physical names must be those in the files. If not, these are dropped.
  let id = 0
  const schema = mapFields(structType(fields), (field) => ({
    ...field,
    metadata: { [FIELD_KEYS.columnId]: ++id, [FIELD_KEYS.physicalName]: field.name },
  }))
  txn.updateMetadata({ schema, partitionColumns: partitions.fields.map(({ name }) => name), properties })
  checkNoNewConstraint(txn.layout, undefined)
  if (txn.layout.mapping !== 'id') return
  const key = 'delta.columnMapping.mode'
  throw new DeltaError('INVALID_CONFIG', `Converted files are matched by name, so ${key} cannot be id; use name`, {
    key,
  })
}
