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
import { hintsOf } from './columns.ts'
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
  /** The files that have given a row. */
  readonly filled = new Set<BatchFile>()
  #firstRescue: string | undefined
  /** By column. */
  readonly #droppedZeros = new Map<string, Warning>()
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
    const zeros = [...this.#droppedZeros.values()]
    if (this.rescuedRows === 0) return zeros
    const rows = this.rescuedRows === 1 ? '1 row has' : `${this.rescuedRows} rows have`
    return [
      { code: 'VALUES_RESCUED', message: `${rows} values in ${this.#rescuedColumn}. ${this.#firstRescue}` },
      ...zeros,
    ]
  }

  async *rows(opened: BatchFile): AsyncGenerator<Batch> {
    const { constants, rescued } = this.#pathValues(opened)
    for await (const batch of fileBatches(opened, this.#schema, this.#options.signal)) {
      const { length, zeroLed = [] } = batch
      if (length > 0) this.filled.add(opened)
      for (const [column, cell] of zeroLed) this.#noteZeros(opened.found.name, column, cell)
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

  /** Earlier files may have made a number of what turns out to be a code. A hint says that it is a number. */
  #noteZeros(path: string, column: string, cell: string): void {
    if (this.#droppedZeros.has(column) || findField(hintsOf(this.#options), column)) return
    const advice =
      'If it is a code, load it into a string column; if not, give its type in schemaHints (--schema-hints)'
    const message = `${path}: ${quote(cell)} loses its leading zeros, as the column ${quote(column)} holds numbers. ${advice}`
    this.#droppedZeros.set(column, { code: 'LEADING_ZEROS_DROPPED', message })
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
