import {
  checkNames,
  childTypes,
  type DataType,
  DeltaError,
  findField,
  formatPath,
  formatType,
  isNested,
  sameType,
  schemaToJson,
  structType,
  type StructType,
} from '@siltlake/core/internal'
import { fileSchema, type ParquetFile } from '@siltlake/parquet-io/internal'
import { asNewColumns, mergeSchemas } from '@siltlake/write/internal'

/** A schema, and a file that has it. */
interface Shape {
  readonly schema: StructType
  readonly path: string
}

type FileField = ParquetFile['root']['children'][number]

const SMALL_INTEGERS = ['byte', 'short', 'integer']
const FIXED_LEN_BYTE_ARRAY = 7
const UUID_ANNOTATION = 14
/** The field ids of `FileMetaData` and `SchemaElement`. */
const Thrift = { SCHEMA: 2, NAME: 4, LOGICAL_TYPE: 10 } as const

/** Finds the one schema under which every engine can read a set of files. */
export class SchemaUnion {
  readonly #shapes = new Map<string, Shape>()

  /** Files with equal schemas get the same object. */
  schemaOf(parquet: ParquetFile): Shape {
    const schema = asNewColumns(fileSchema(parquet))
    checkNames(schema)
    checkSparkReads(parquet)
    const key = schemaToJson(schema)
    const shape = this.#shapes.get(key) ?? { schema, path: parquet.source.name }
    this.#shapes.set(key, shape)
    return shape
  }

  /** Columns come in the order that the files first have them. */
  unite(shapes: readonly Shape[]): StructType {
    let united = structType([])
    for (const { schema, path } of new Set(shapes)) {
      checkAgreement(united, schema, [], path)
      united = mergeSchemas(united, schema, { widen: false })
    }
    return united
  }
}

function checkAgreement(known: DataType, found: DataType, steps: readonly string[], path: string): void {
  if (known.kind === 'struct' && found.kind === 'struct') {
    for (const { name, type } of found.fields) {
      const other = findField(known, name)
      if (other) checkAgreement(other.type, type, [...steps, name], path)
    }
  } else if (isNested(known) && known.kind === found.kind) {
    const inner = childTypes(found)
    childTypes(known).forEach((child, index) => checkAgreement(child, inner[index], steps, path))
  } else if (!sameType(known, found) && ![known, found].every(({ kind }) => SMALL_INTEGERS.includes(kind))) {
    const column = formatPath(steps)
    const message = `${column} holds ${formatType(found)} in ${path}, and ${formatType(known)} in the files before it; rewrite one or the other`
    throw new DeltaError('SCHEMA_MISMATCH', message, { path, column })
  }
}

/** Siltlake reads these types, but a table is for Spark too. */
function checkSparkReads({ root, thrift, source }: ParquetFile): void {
  const refuse = (column: string, label: string): never => {
    const message = `${column} in ${source.name} is ${label}, which Spark cannot read; write the files to a new table instead of converting them`
    throw new DeltaError('UNSUPPORTED_TYPE', message, { path: source.name, column })
  }
  const visit = (member: FileField, parents: readonly string[]): void => {
    const steps = [...parents, member.name]
    if (member.kind !== 'leaf') return member.children.forEach((child) => visit(child, steps))
    const { form, own, physical } = member.type
    if (form === 'nanos') refuse(formatPath(steps), 'TIMESTAMP(NANOS)')
    if (form === 'half') refuse(formatPath(steps), 'FLOAT16')
    if (own?.kind === 'void') refuse(formatPath(steps), 'of the null type')
    if (own?.kind === 'string' && physical === FIXED_LEN_BYTE_ARRAY) refuse(formatPath(steps), 'fixed-length text')
  }
  root.children.forEach((child) => visit(child, []))
  const uuid = thrift
    .structs(Thrift.SCHEMA)
    ?.find((element) => element.struct(Thrift.LOGICAL_TYPE)?.member === UUID_ANNOTATION)
  if (uuid) refuse(uuid.text(Thrift.NAME) ?? '', 'UUID')
}
