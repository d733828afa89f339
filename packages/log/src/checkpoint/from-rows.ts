import {
  type Batch,
  type Column,
  decodeUtf8,
  isValid,
  type JsonObject,
  type JsonValue,
  nullCount,
  scalarReader,
  setOwn,
  stringifyJson,
  type StructType,
} from '@siltlake/core/internal'
import type { Action, FileAction } from '../actions/actions.ts'
import { actionFromJson, addFromJson, removeFromJson } from '../actions/from-json.ts'
import { statsToJson } from '../files/stats-json.ts'

type JsonReader = (row: number) => JsonValue

/** The actions in a checkpoint's rows, in order. */
export function actionsFromRows(batch: Batch): Action[] {
  const actions: Action[] = []
  batch.columns.forEach((column, index) => {
    if (nullCount(column) === column.length) return
    const read = jsonReader(column)
    for (let row = 0; row < column.length; row++) {
      const action = isValid(column, row) ? actionFromJson({ [batch.schema.fields[index].name]: read(row) }) : undefined
      if (action) actions.push(action)
    }
  })
  return actions
}

/** The same for a batch of `add` and perhaps `remove`, with no step that a million rows could do without. */
export function fileActionsFromRows({ columns: [add, remove], length }: Batch): FileAction[] {
  const actions: FileAction[] = []
  const names = (add.type as StructType).fields.map(({ name }) => name)
  const [
    path,
    partitionValues,
    size,
    modificationTime,
    dataChange,
    tags,
    deletionVector,
    baseRowId,
    version,
    provider,
    stats,
  ] = add.children.slice(0, names.indexOf('stats') + 1).map(jsonReader)
  const parsedStats = parsedStatsReader(add.children[names.indexOf('stats_parsed')])
  const readRemove = remove && jsonReader(remove)
  for (let row = 0; row < length; row++) {
    if (remove && isValid(remove, row)) actions.push(removeFromJson(readRemove(row) as JsonObject))
    if (!isValid(add, row)) continue
    actions.push(
      addFromJson({
        path: path(row),
        partitionValues: partitionValues(row),
        size: size(row),
        modificationTime: modificationTime(row),
        dataChange: dataChange(row),
        stats: stats(row) ?? parsedStats(row),
        tags: tags(row),
        deletionVector: deletionVector(row),
        baseRowId: baseRowId(row),
        defaultRowCommitVersion: version(row),
        clusteringProvider: provider(row),
      }),
    )
  }
  return actions
}

function parsedStatsReader(column: Column | undefined): JsonReader {
  if (!column) return () => null
  const read = scalarReader(column)
  return (row) => (isValid(column, row) ? stringifyJson(statsToJson(column.type, read(row))) : null)
}

/** Reads a column as the JSON that a commit would have. */
function jsonReader(column: Column): JsonReader {
  if (nullCount(column) === column.length) return () => null
  const read = presentReader(column)
  return column.validity === null ? read : (row) => (isValid(column, row) ? read(row) : null)
}

function presentReader(column: Column): JsonReader {
  const { type, offsets } = column
  const children = column.children.map(jsonReader)
  switch (type.kind) {
    case 'string': {
      // One decoding for the whole column is several times as fast as one a value, and right if it is all ASCII.
      const text = column.values.length < 2 ** 28 ? decodeUtf8(column.values as Uint8Array) : ''
      return text.length === column.values.length
        ? (row) => text.slice(offsets[row], offsets[row + 1])
        : (scalarReader(column) as JsonReader)
    }
    case 'struct':
      return (row) => Object.fromEntries(type.fields.map(({ name }, index) => [name, children[index](row)]))
    case 'array':
      return (row) =>
        Array.from({ length: offsets[row + 1] - offsets[row] }, (_, index) => children[0](offsets[row] + index))
    case 'map':
      return (row) => {
        const map: Record<string, JsonValue> = {}
        for (let at = offsets[row]; at < offsets[row + 1]; at++) setOwn(map, children[0](at) as string, children[1](at))
        return map
      }
    default:
      return scalarReader(column) as JsonReader
  }
}
