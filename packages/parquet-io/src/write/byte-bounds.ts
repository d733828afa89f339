/** A footer's bound, in the plain encoding of its column and without a length. */
export interface Bound {
  readonly bytes: Uint8Array
  /** Whether it is a value of the chunk. */
  readonly exact?: boolean
}

const FOOTER_BYTES = 64
const SUMMARY_BYTES = 256
const LONGEST_CHARACTER = 4

const strictDecoder = new TextDecoder('utf-8', { ignoreBOM: true, fatal: true })

/** A short bound at or below the value. With `text` it stays valid UTF-8. */
export function lowerBound(value: Uint8Array, text: boolean): Bound {
  const bytes = new Uint8Array(prefix(value, FOOTER_BYTES, text))
  return { bytes, exact: bytes.length === value.length }
}

/** A short bound at or above the value: a prefix with its last byte raised. Undefined when no byte can be. */
export function upperBound(value: Uint8Array, text: boolean): Bound | undefined {
  const cut = lowerBound(value, text)
  if (cut.exact) return cut
  const { bytes } = cut
  for (let at = bytes.length - 1; at >= 0; at--) {
    const canRise = text ? bytes[at] < 0xbf && bytes[at] !== 0x7f && !continues(value, at + 1) : bytes[at] < 0xff
    if (!canRise) continue
    bytes[at]++
    return { bytes: bytes.slice(0, at + 1), exact: false }
  }
  return undefined
}

/** The start of a string. Undefined when it is not UTF-8, as replacement characters would sort elsewhere. */
export function summaryText(value: Uint8Array): string | undefined {
  try {
    return strictDecoder.decode(new Uint8Array(prefix(value, SUMMARY_BYTES + LONGEST_CHARACTER - 1, true)))
  } catch {
    return undefined
  }
}

function prefix(value: Uint8Array, most: number, text: boolean): Uint8Array {
  let end = Math.min(value.length, most)
  if (text) while (end > most - LONGEST_CHARACTER + 1 && continues(value, end)) end--
  return value.subarray(0, end)
}

/** Whether a byte is inside a character and not its first. */
function continues(text: Uint8Array, at: number): boolean {
  return at < text.length && (text[at] & 0xc0) === 0x80
}
