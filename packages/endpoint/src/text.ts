import { isUtf8 } from 'node:buffer'
import { refusal } from './errors.ts'

/** Refuses the bytes that an ordinary decoder would replace. */
export function strictUtf8(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString()
  throw refusal('INVALID_VALUE', '22021', 'The text is not valid UTF-8')
}
