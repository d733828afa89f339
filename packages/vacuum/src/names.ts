import {
  type ChangeFile,
  deletionVectorPath,
  type FileAction,
  ICEBERG_FOLDER,
  keepsIceberg,
  type TableLayout,
  type TableRoot,
} from '@siltlake/log/internal'
import { decodePath } from '@siltlake/storage/internal'

export type NamesFile = FileAction | ChangeFile

export const LOG_FOLDER = '_delta_log'

const TABLE_FOLDERS = ['_change_data', '_delta_index']

/** The path keys of the files that an action names: its own, and its deletion vector's. */
export function keysOf(root: TableRoot, action: NamesFile): string[] {
  const own = root.pathKey(action.path)
  const vector = action.kind === 'cdc' ? undefined : action.deletionVector
  if (vector?.storageType === 'p') return [own, root.pathKey(vector.pathOrInlineDv)]
  const path = vector && deletionVectorPath(root, vector)
  if (path === undefined) return [own]
  const inside = root.child('')
  return [own, path.startsWith(inside) ? path.slice(inside.length) : `/${path}`]
}

/** Whether a path key lies in the table's folder. The others are absolute, or belong to another store. */
export function isInside(key: string): boolean {
  return !/^\/|:\/|(^|\/)\.{0,2}(\/|$)/.test(key)
}

/** A file's name without its folders, and without whatever a writer or a file system may spell in another way. */
export function looseName(path: string): string {
  let name = path.slice(path.lastIndexOf('/') + 1)
  for (let decoded = decodePath(name); decoded !== name; decoded = decodePath(name)) name = decoded
  const last = name.slice(Math.max(name.lastIndexOf('/'), name.lastIndexOf('\\')) + 1)
  return /^[ -~]*$/.test(last) ? last.toLowerCase() : last.normalize('NFKD').toLowerCase().toUpperCase().toLowerCase()
}

/** Tells the names that VACUUM leaves alone, with all that lies under them. */
export function hiddenNames(layout: TableLayout): (name: string) => boolean {
  const columns = layout.partitionFields.flatMap((field) => [field.name, layout.physicalName(field)])
  const hasIceberg = keepsIceberg(layout.properties)
  return (name) => {
    if (name[0] !== '.' && name[0] !== '_') return name === ICEBERG_FOLDER && hasIceberg
    return !TABLE_FOLDERS.includes(name) && !columns.some((column) => decodePath(name).startsWith(`${column}=`))
  }
}

/** What the local store writes first and renames after. A writer that was killed leaves it behind. */
export function isTemporary(name: string): boolean {
  return /^\.[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\.tmp$/.test(name)
}

export function isOnDisk({ store }: TableRoot): boolean {
  return store.url.startsWith('file:')
}
