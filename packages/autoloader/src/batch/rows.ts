import {
  type Batch,
  type Column,
  constantColumn,
  DeltaError,
  type Field,
  field,
  fieldIndex,
  findField,
  formatType,
  fromScalars,
  quote,
  sameName,
  type Scalar,
  structType,
  type StructType,
  toScalars,
  type Warning,
} from '@siltlake/core/internal'
import { cellParser, type FileBatch, fileBatches, statedSpelling } from '@siltlake/formats/internal'
import { hiveFolders } from '@siltlake/write/internal'
import { type LoaderOptions, rescuedColumnOf } from '../options.ts'
import type { BatchFile } from './open.ts'

/** What a file's path adds to each of its rows. */
interface PathValues {
  readonly constants: readonly (readonly [Field, Scalar])[]
  /** The members of a JSON object. */
  readonly rescued: readonly string[]
}

/** Turns a batch's files into rows for the table. Columns that a file lacks are left to the table's defaults. */
export class RowMaker {
  rescuedRows = 0
  #firstRescue: string | undefined
  readonly #schema: StructType
  readonly #options: LoaderOptions
  readonly #rescuedColumn: string | undefined
  /** One object for each set of columns, so that the rows of small files can be joined. */
  readonly #schemas = new Map<string, StructType>()

  constructor(schema: StructType, options: LoaderOptions) {
    this.#schema = schema
    this.#options = options
    this.#rescuedColumn = rescuedColumnOf(options)
  }

  get warnings(): Warning[] {
    if (this.rescuedRows === 0) return []
    const rows = this.rescuedRows === 1 ? '1 row has' : `${this.rescuedRows} rows have`
    return [{ code: 'VALUES_RESCUED', message: `${rows} values in ${this.#rescuedColumn}. ${this.#firstRescue}` }]
  }

  async *rows(opened: BatchFile): AsyncGenerator<Batch> {
    const { constants, rescued } = this.#pathValues(opened)
    for await (const batch of fileBatches(opened, this.#schema, this.#options.signal)) {
      const { length } = batch
      const fields = [...batch.schema.fields, ...constants.map(([f]) => f)]
      const columns = [...batch.columns, ...constants.map(([f, value]) => constantColumn(f.type, value, length))]
      if (length > 0 && (rescued.length > 0 || batch.rescued?.rows.size)) {
        const name = this.#rescuedColumn as string
        const own = fieldIndex(batch.schema, name)
        const at = own < 0 ? fields.length : own
        columns[at] = this.#rescue(opened.found.name, batch, rescued, batch.columns[own])
        fields[at] = field(name, columns[at].type)
      }
      yield { schema: this.#shared(fields), length, columns }
    }
    opened.file.forget()
  }

  #shared(fields: readonly Field[]): StructType {
    const key = JSON.stringify(fields.map(({ name }) => name))
    const schema = this.#schemas.get(key) ?? structType(fields)
    this.#schemas.set(key, schema)
    return schema
  }

  /** A column in the file overrules a folder of its name, as an inner folder does an outer one. */
  #pathValues({ found, source }: BatchFile): PathValues {
    const { fileNameColumn } = this.#options
    const constants: [Field, Scalar][] = []
    const rescued: string[] = []
    if (fileNameColumn !== undefined) constants.push([findField(this.#schema, fileNameColumn) as Field, found.name])
    const folders = hiveFolders(found.relative)
    for (const [at, [name, text]] of folders.entries()) {
      if (findField(source.schema, name) || folders.slice(at + 1).some(([inner]) => sameName(inner, name))) continue
      const column = findField(this.#schema, name)
      const value = text === null ? null : column && cellParser(column.type, statedSpelling(this.#options))(text)
      if (column) constants.push([column, value ?? null])
      if (value !== undefined || text === null) continue
      if (column) this.#misfit(found.name, column, text)
      rescued.push(`${JSON.stringify(name)}:${JSON.stringify(text)}`)
    }
    return { constants, rescued }
  }

  #misfit(path: string, { name, type }: Field, value: string): void {
    const message = `${path}: the column ${quote(name)} is ${formatType(type)}, which cannot hold its folder's ${quote(value)}`
    if (this.#rescuedColumn === undefined) throw new DeltaError('INVALID_VALUE', message, { path, column: name, value })
    this.#firstRescue ??= message
  }

  /** `own` is the file's column of the same name, as when it was exported from a loaded table. */
  #rescue(path: string, { length, rescued }: FileBatch, common: readonly string[], own: Column | undefined): Column {
    const earlier = own ? toScalars(own) : []
    const ending = `"_file_path":${JSON.stringify(path)}`
    const texts = Array.from({ length }, (_, row): Scalar => {
      const [members, before] = [rescued?.rows.get(row), earlier[row] ?? null]
      if (!members && common.length === 0) return before
      this.rescuedRows++
      const kept =
        before === null ? [] : [`${JSON.stringify(this.#rescuedColumn)}:${JSON.stringify(String(before as string))}`]
      return `{${[...(members ?? []), ...common, ...kept, ending].join(',')}}`
    })
    const { reason = 'it has columns that the table lacks' } = rescued ?? {}
    this.#firstRescue ??= reason.startsWith(path) ? reason : `${path}: ${reason}`
    return fromScalars({ kind: 'string' }, texts)
  }
}
