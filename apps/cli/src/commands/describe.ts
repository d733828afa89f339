import { formatSize } from '@siltlake/config/internal'
import { FIELD_KEYS, type Field, formatPath, formatType, types } from '@siltlake/core/internal'
import { describeTable } from '@siltlake/log'
import type { CommandDefinition } from '../context.ts'
import { addTable, addTimeTravel, type VersionFlags } from '../flags.ts'
import { pairs, printRecord, TEXT_MAP } from '../output/records.ts'

const NAMES = types.array(types.string)
const DETAIL = {
  id: types.string,
  name: types.string,
  description: types.string,
  location: types.string,
  version: types.long,
  createdAt: types.timestamp,
  lastModified: types.timestamp,
  columns: types.array(
    types.struct({ name: types.string, type: types.string, nullable: types.boolean, comment: types.string }),
  ),
  partitionColumns: NAMES,
  clusteringColumns: NAMES,
  numFiles: types.long,
  sizeInBytes: types.long,
  targetFileSize: types.struct({ bytes: types.long, reason: types.string }),
  properties: TEXT_MAP,
  minReaderVersion: types.integer,
  minWriterVersion: types.integer,
  tableFeatures: NAMES,
}

export default {
  examples: ['silt describe ./orders', 'silt describe ./orders --version 0 --format json'],

  declare: (command) => addTimeTravel(addTable(command)),

  async run(context, [location], { version, timestamp }) {
    const options = { version, timestamp, ...context.operation }
    const { schema, ...detail } = await describeTable(context.table(location), options)
    const columns = schema.fields.map((field) => {
      const { name, type, nullable } = field
      return { name, type: formatType(type), nullable, comment: noteOf(field, 'comment') }
    })
    const record = { ...detail, columns }
    await printRecord(context, DETAIL, record, {
      Location: detail.location,
      Name: detail.name,
      Description: detail.description,
      Id: detail.id,
      Version: detail.version,
      Created: detail.createdAt?.toString(),
      Modified: detail.lastModified?.toString(),
      Columns: schema.fields.map(showColumn),
      'Partitioned by': detail.partitionColumns.join(', ') || undefined,
      'Clustered by': detail.clusteringColumns.join(', ') || undefined,
      Files: detail.numFiles,
      Size: formatSize(detail.sizeInBytes),
      'Target file size': `${formatSize(detail.targetFileSize.bytes)} (${detail.targetFileSize.reason})`,
      Properties: pairs(detail.properties),
      Protocol: `reader ${detail.minReaderVersion}, writer ${detail.minWriterVersion}`,
      Features: detail.tableFeatures.join(', ') || undefined,
    })
  },
} satisfies CommandDefinition<[string], VersionFlags>

function noteOf({ metadata }: Field, key: keyof typeof FIELD_KEYS): string | undefined {
  const note = metadata[FIELD_KEYS[key]]
  return typeof note === 'string' ? note : undefined
}

function showColumn(field: Field): string {
  const [initial, generated, comment] = (['default', 'generatedAs', 'comment'] as const).map((key) =>
    noteOf(field, key),
  )
  const parts = [
    formatPath([field.name]),
    noteOf(field, 'charType') ?? formatType(field.type),
    !field.nullable && 'not null',
    initial && `default ${initial}`,
    generated && `generated as (${generated})`,
    FIELD_KEYS.identityStart in field.metadata && 'identity',
    comment && `-- ${comment}`,
  ]
  return parts.filter(Boolean).join(' ')
}
