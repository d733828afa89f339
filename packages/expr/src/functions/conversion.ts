import { type DataType, decimalType, fieldIndex, structField, type StructType } from '@siltlake/core/internal'
import { cast } from '../bind/coerce.ts'
import { literal } from '../bound.ts'
import { castColumn } from '../cast/column-cast.ts'
import { keepsOrder } from '../cast/rules.ts'
import { converter } from '../cast/scalar-cast.ts'
import { arranged } from '../evaluate/frame.ts'
import {
  BINARY,
  BOOLEAN,
  BYTE,
  DATE,
  DOUBLE,
  FLOAT,
  INTEGER,
  LONG,
  SHORT,
  sqlTypeName,
  STRING,
  TIMESTAMP,
} from '../types/sql-types.ts'
import { type FunctionDefinition, type Functions, rewrite } from './definition.ts'

const CASTS: Readonly<Record<string, DataType>> = {
  boolean: BOOLEAN,
  tinyint: BYTE,
  smallint: SHORT,
  int: INTEGER,
  bigint: LONG,
  float: FLOAT,
  double: DOUBLE,
  decimal: decimalType(10, 0),
  string: STRING,
  binary: BINARY,
  date: DATE,
  timestamp: TIMESTAMP,
}

/** The binder builds these calls itself, with their types. */
const BUILT: Pick<FunctionDefinition, 'arity' | 'bind'> = { arity: [1, 1], bind: ([arg]) => arg }

export const CONVERSION: Functions = {
  ...Object.fromEntries(Object.entries(CASTS).map(([name, type]) => [name, rewrite(1, 1, ([arg]) => cast(arg, type))])),
  cast: {
    ...BUILT,
    columnar:
      ({ type, lenient = false }, [input]) =>
      (frame, active) =>
        castColumn(input(frame, active), type, active, lenient),
    scalar: ({ args, type }) => {
      const convert = converter(args[0].type, type)
      return (value) => convert(value) ?? null
    },
    ascending: ({ args: [{ type: from }], type }) => keepsOrder(from, type),
  },
  'by name': {
    ...BUILT,
    columnar:
      ({ type }, [input]) =>
      (frame, active) =>
        arranged(input(frame, active), type, []),
  },
  '.': {
    ...BUILT,
    columnar:
      ({ args: [, name], type }, [input]) =>
      (frame, active) => {
        const column = input(frame, active)
        const struct = column.type.kind === 'array' ? column.children[0] : column
        const member = structField(
          struct,
          fieldIndex(struct.type as StructType, name.op === 'literal' ? (name.value as string) : ''),
        )
        return struct === column ? member : { ...column, type, children: [member] }
      },
  },
  typeof: rewrite(1, 1, ([arg]) => literal(STRING, sqlTypeName(arg.type))),
}
