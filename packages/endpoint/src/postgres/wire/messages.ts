// The messages that a server sends: https://www.postgresql.org/docs/current/protocol-message-formats.html
import type { DeltaError, StructType } from '@siltlake/core/internal'
import { sqlStateOf } from '../../errors.ts'
import { resultType, typeModifier } from '../values/types.ts'

/** Text is sent with a zero byte after it. */
type Part = string | Uint8Array

export type Cell = string | Uint8Array | null

export function int16(value: number): Buffer {
  return Buffer.from([value >> 8, value])
}

export function int32(value: number): Buffer {
  return Buffer.from([value >> 24, value >> 16, value >> 8, value])
}

export function message(type: string, parts: readonly Part[] = []): Buffer {
  const body = parts.map((part) =>
    typeof part === 'string' ? Buffer.from(`${part.replaceAll('\0', '\ufffd')}\0`) : part,
  )
  const bytes = Buffer.concat([Buffer.from(`${type}size`), ...body])
  bytes.writeInt32BE(bytes.length - 1, 1)
  return bytes
}

export function errorResponse(error: DeltaError, severity: 'ERROR' | 'FATAL', detail?: string): Buffer {
  const fields = [`S${severity}`, `V${severity}`, `C${sqlStateOf(error)}`, `M${error.message}`, `R${error.code}`]
  return message('E', [...fields, ...(detail ? [`D${detail}`] : []), ''])
}

export function warning(text: string): Buffer {
  return message('N', ['SWARNING', 'VWARNING', 'C01000', `M${text}`, ''])
}

/** No format means text, and one stands for all. */
export function isBinary(formats: readonly number[], at: number): boolean {
  return formats[formats.length === 1 ? 0 : at] === 1
}

/** NoData for a statement without rows. */
export function rowDescription(schema: StructType | undefined, formats: readonly number[]): Buffer {
  if (!schema) return message('n')
  const columns = schema.fields.flatMap(({ name, type }, at) => {
    const { oid, length } = resultType(type)
    const format = int16(Number(isBinary(formats, at)))
    return [name, int32(0), int16(0), int32(oid), int16(length), int32(typeModifier(type)), format]
  })
  return message('T', [int16(schema.fields.length), ...columns])
}

export function dataRow(cells: readonly Cell[]): Buffer {
  let size = 7
  for (const cell of cells) size += 4 + (cell === null ? 0 : Buffer.byteLength(cell))
  const bytes = Buffer.allocUnsafe(size)
  bytes[0] = 'D'.charCodeAt(0)
  let at = bytes.writeUInt16BE(cells.length, bytes.writeInt32BE(size - 1, 1))
  for (const cell of cells) {
    let length = -1
    if (typeof cell === 'string') length = bytes.write(cell, at + 4)
    else if (cell) {
      bytes.set(cell, at + 4)
      length = cell.length
    }
    at = bytes.writeInt32BE(length, at) + Math.max(length, 0)
  }
  return bytes
}
