import { getProperty, type Session } from '@siltlake/config/internal'
import { encodeUtf8 } from '@siltlake/core/internal'
import type { PartitionValues, TableLayout } from '@siltlake/log/internal'
import type { Compression } from '@siltlake/parquet-io/internal'

export type FileKind = 'data' | 'change'

export const NULL_FOLDER = '__HIVE_DEFAULT_PARTITION__'
const CHANGE_FOLDER = '_change_data/'
// oxlint-disable-next-line no-control-regex -- Hive escapes control characters
const ESCAPED = /[\x00-\x1f\x7f"#%'*/:=?\\{[\]^<>|]/g
const LONGEST_NAME_BYTES = 255
const LONGEST_FOLDER_BYTES = 700
const PREFIX_LETTERS = 'abcdefghijklmnopqrstuvwxyz0123456789'
const EXTENSIONS: Record<Compression, string> = {
  uncompressed: '',
  snappy: '.snappy',
  gzip: '.gz',
  zstd: '.zstd',
  lz4_raw: '.lz4raw',
}

/** Gives each new file a path, relative to the table, that no file has had. */
export function fileNamer(
  layout: TableLayout,
  session: Session,
  kind: FileKind,
): (partition: PartitionValues) => string {
  const prefixLength = getProperty(session, layout.properties, 'delta.randomPrefixLength')
  // Under column mapping a folder would show a physical name, which means nothing to people.
  const randomize =
    getProperty(session, layout.properties, 'delta.randomizeFilePrefixes') ||
    (layout.mapping !== 'none' && layout.partitionFields.length > 0)
  const [parent, stem] = kind === 'change' ? [CHANGE_FOLDER, 'cdc'] : ['', 'part']
  const extension = EXTENSIONS[layout.compression(session)]
  let count = 0
  return (partition) => {
    const folder = (randomize ? undefined : hiveFolder(layout, partition)) ?? randomFolder(prefixLength)
    return `${parent}${folder}${stem}-${String(count++).padStart(5, '0')}-${crypto.randomUUID()}.c000${extension}.parquet`
  }
}

/** Undefined when file systems or object stores would refuse the folder's name as too long. */
function hiveFolder(layout: TableLayout, partition: PartitionValues): string | undefined {
  const escape = (text: string): string =>
    text.replace(ESCAPED, (char) => `%${char.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`)
  const names = layout.partitionFields.map(({ name }) => `${escape(name)}=${escape(partition[name] ?? NULL_FOLDER)}`)
  const folder = names.map((name) => `${name}/`).join('')
  return names.every((name) => encodeUtf8(name).length <= LONGEST_NAME_BYTES) &&
    encodeUtf8(folder).length <= LONGEST_FOLDER_BYTES
    ? folder
    : undefined
}

function randomFolder(length: number): string {
  return `${Array.from({ length }, () => PREFIX_LETTERS[Math.floor(Math.random() * PREFIX_LETTERS.length)]).join('')}/`
}
