import {
  childTypes,
  type DataType,
  FIELD_KEYS,
  getOwn,
  mapFields,
  sameName,
  sameType,
  someField,
  type StructType,
} from '@siltlake/core/internal'
import { type AddFile, isWidening, readFooter, type TableLayout } from '@siltlake/log/internal'
import { rewriteFiles } from '@siltlake/optimize/internal'
import type { FileField, ParquetFile } from '@siltlake/parquet-io/internal'
import type { Removal, Run } from './removal.ts'

const DATE_ALONE = /^[+-]?\d+-\d\d-\d\d$/

export function typeWideningRemoval(run: Run): Removal {
  /** The schema that each file is known to fit, so that its footer is read once. */
  const fits = new Map<string, StructType>()
  function isNarrow(file: AddFile, footer: ParquetFile, layout: TableLayout): boolean {
    const narrow = hasNarrowPartition(file, layout) || hasNarrowColumn(footer, layout)
    if (!narrow) fits.set(file.path, layout.schema)
    return narrow
  }
  const removal: Removal = {
    async cleanUp() {
      await run.turnOff({}, ['delta.enableTypeWidening'])
      run.noteRewrite(await rewriteFiles(run.table, isNarrow, run.options))
      await forgetTypeChanges(run, removal)
    },
    inUse: ({ schema }) => hasTypeChanges(schema),
    async inFile(file, snapshot) {
      const { layout } = snapshot
      const known = fits.get(file.path)
      if (known && sameType(known, layout.schema)) return false
      return isNarrow(file, await readFooter(snapshot, file, run.options.signal), layout)
    },
  }
  return removal
}

function hasTypeChanges(schema: StructType): boolean {
  return someField(schema, ({ metadata }) => FIELD_KEYS.typeChanges in metadata)
}

async function forgetTypeChanges(run: Run, removal: Removal): Promise<void> {
  const txn = await run.begin()
  if (!hasTypeChanges(txn.layout.schema)) return
  const checkWinner = await run.guard(txn, removal)
  const schema = mapFields(txn.layout.schema, (field) => {
    const { [FIELD_KEYS.typeChanges]: _, ...metadata } = field.metadata
    return { ...field, metadata }
  })
  txn.updateMetadata({ schema })
  await run.commit(txn, {
    operation: 'UPDATE COLUMN METADATA',
    exactTotals: true,
    rebase: (winner, actions) => checkWinner(winner).then(() => actions),
  })
}

/** Other partition values are spelt the same in the wider type. */
function hasNarrowPartition({ partitionValues }: AddFile, layout: TableLayout): boolean {
  return layout.partitionFields.some(
    (f) => f.type.kind === 'timestamp_ntz' && DATE_ALONE.test(getOwn(partitionValues, layout.physicalName(f)) ?? ''),
  )
}

function hasNarrowColumn({ root }: ParquetFile, layout: TableLayout): boolean {
  function isNarrower(stored: FileField, type: DataType): boolean {
    if (stored.kind === 'leaf') return stored.type.own !== undefined && isWidening(stored.type.own, type)
    if (stored.kind !== type.kind) return false
    if (type.kind !== 'struct') return childTypes(type).some((child, at) => isNarrower(stored.children[at], child))
    return type.fields.some(({ name, metadata, type: wanted }) => {
      const id = layout.mapping === 'id' ? metadata[FIELD_KEYS.parquetId] : undefined
      const child = stored.children.find((other) => (id === undefined ? sameName(other.name, name) : other.id === id))
      return child !== undefined && isNarrower(child, wanted)
    })
  }
  return isNarrower(root, layout.toPhysical(layout.schema))
}
