import { type Column, concatBytes, DeltaError, VariantBuilder, VariantJsonParser } from '@siltlake/core/internal'
import { isUtf8 } from '../text/decode.ts'

const [NEWLINE, RETURN, OPEN] = [10, 13, 123]

/** Each line's object as a variant. Undefined when the text is anything else. */
export function run(parts: readonly Uint8Array[]): Column | undefined {
  const bytes = concatBytes(parts)
  if (!isUtf8(bytes)) return undefined
  const builder = new VariantBuilder(bytes.length)
  const parser = new VariantJsonParser(builder)
  try {
    for (let start = 0, end; start < bytes.length; start = end + 1) {
      end = bytes.indexOf(NEWLINE, start)
      if (end === start || (end === start + 1 && bytes[start] === RETURN)) continue
      if (bytes[start] !== OPEN) return undefined
      parser.parse(bytes, start, end)
      builder.endRow()
    }
  } catch (error) {
    if (error instanceof DeltaError) return undefined
    throw error
  }
  return builder.finish()
}
