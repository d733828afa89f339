const PAIRS = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'))

export function toHex(bytes: Uint8Array): string {
  let text = ''
  for (const byte of bytes) text += PAIRS[byte]
  return text
}

/** An odd number of digits has a zero put in front. */
export function fromHex(text: string): Uint8Array | undefined {
  if (/[^\da-f]/i.test(text)) return undefined
  const digits = text.length % 2 ? `0${text}` : text
  return Uint8Array.from({ length: digits.length / 2 }, (_, at) => parseInt(digits.slice(at * 2, at * 2 + 2), 16))
}
