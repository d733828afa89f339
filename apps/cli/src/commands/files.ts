import { getOwn, Timestamp, types } from '@siltlake/core/internal'
import { type AddFile, numRecords, resolveSnapshot, type TableLayout } from '@siltlake/log/internal'
import type { CommandDefinition } from '../context.ts'
import { addTable, addTimeTravel, type VersionFlags } from '../flags.ts'
import { pairs, printRecords, TEXT_MAP } from '../output/records.ts'

const FILE = {
  path: types.string,
  size: types.long,
  partitionValues: TEXT_MAP,
  numRecords: types.long,
  numDeletedRecords: types.long,
  modificationTime: types.timestamp,
}

export default {
  examples: ['silt files ./orders', `silt files ./orders --where "country = 'NZ'" --format csv`],

  declare: (command) =>
    addTimeTravel(addTable(command)).option('--where <predicate>', 'only the files that may hold a matching row'),

  async run(context, [location], { version, timestamp, where }) {
    const snapshot = await resolveSnapshot(context.table(location), { version, timestamp, ...context.operation })
    async function* records(): AsyncGenerator<FileRecord> {
      for await (const file of snapshot.files({ where, ...context.operation })) yield toRecord(file, snapshot.layout)
    }
    await printRecords(context, FILE, records(), {
      path: (file) => file.path,
      size: (file) => file.size,
      rows: (file) => file.numRecords && file.numRecords - file.numDeletedRecords,
      partition: (file) => pairs(file.partitionValues).join(' '),
    })
  },
} satisfies CommandDefinition<[string], VersionFlags & { readonly where?: string }>

interface FileRecord extends Pick<AddFile, 'path' | 'size' | 'partitionValues'> {
  readonly numRecords: number | undefined
  readonly numDeletedRecords: number
  readonly modificationTime: Timestamp
}

function toRecord(file: AddFile, layout: TableLayout): FileRecord {
  const partition = layout.partitionFields.map((field) => {
    return [field.name, getOwn(file.partitionValues, layout.physicalName(field)) ?? null] as const
  })
  return {
    path: file.path,
    size: file.size,
    partitionValues: Object.fromEntries(partition),
    numRecords: numRecords(file),
    numDeletedRecords: file.deletionVector?.cardinality ?? 0,
    modificationTime: new Timestamp(BigInt(file.modificationTime) * 1000n),
  }
}
