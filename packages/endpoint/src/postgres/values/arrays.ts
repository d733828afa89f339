// Array parameters, in text and in binary.
import { DeltaError, quote } from '@siltlake/core/internal'
import { unsupported } from '../../errors.ts'
import { Fields } from '../wire/fields.ts'

const ELEMENT = /\s*(?:"((?:[^"\\]|\\[^])*)"\s*|([^{}",\\\s][^{}",\\]*))(?:,(?!\}$)|(?=\}$))/y
const ONE_DIMENSION = 'An array parameter has one dimension; send deeper ones as JSON'

/** The elements of `{1,"two",NULL}`. */
export function textElements(text: string): (string | null)[] {
  const elements: (string | null)[] = []
  if (text.startsWith('{{')) throw unsupported(ONE_DIMENSION)
  const invalid = (): DeltaError => new DeltaError('INVALID_VALUE', `${quote(text)} is not an array`)
  if (!text.startsWith('{') || !text.endsWith('}')) throw invalid()
  for (ELEMENT.lastIndex = 1; ELEMENT.lastIndex < text.length - 1;) {
    const match = ELEMENT.exec(text)
    if (!match) throw invalid()
    const bare = match.at(2)?.trimEnd()
    elements.push(bare === undefined ? match[1].replace(/\\([^])/g, '$1') : /^null$/i.test(bare) ? null : bare)
  }
  return elements
}

export function binaryElements(bytes: Buffer): (Buffer | null)[] {
  const fields = new Fields(bytes)
  const dimensions = fields.int32()
  if (dimensions > 1) throw unsupported(ONE_DIMENSION)
  // Flags and the elements' type; then a length and a lower bound for each dimension.
  fields.bytes(8 + 8 * dimensions)
  const elements: (Buffer | null)[] = []
  while (fields.left > 0) elements.push(fields.value())
  return elements
}
