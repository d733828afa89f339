// Without ignoreBOM a value that starts with U+FEFF would lose it.
const decoder = new TextDecoder('utf-8', { ignoreBOM: true })
const encoder = new TextEncoder()

export function decodeUtf8(bytes: Uint8Array): string {
  return decoder.decode(bytes)
}

export function encodeUtf8(text: string): Uint8Array {
  return encoder.encode(text)
}

/** Encodes into `target`, which must have room, and returns the number of bytes written. */
export function encodeUtf8Into(text: string, target: Uint8Array, at: number): number {
  if (text.length <= 48) {
    let i = 0
    for (let code; i < text.length && (code = text.charCodeAt(i)) < 0x80; i++) target[at + i] = code
    if (i === text.length) return i
  }
  return encoder.encodeInto(text, target.subarray(at)).written
}

export function toBase64(bytes: Uint8Array): string {
  let binary = ''
  for (let at = 0; at < bytes.length; at += 8192) binary += String.fromCharCode(...bytes.subarray(at, at + 8192))
  return btoa(binary)
}

/** A user's text for a message: quoted, with control characters escaped, and cut when long. */
export function quote(text: string): string {
  const shown = JSON.stringify(text.length > 100 ? `${text.slice(0, 100)}…` : text).slice(1, -1)
  return `'${shown.replaceAll('\\"', '"')}'`
}

/** The candidate with the smallest edit distance to `word`, ignoring case. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined
  let least = Infinity
  for (const candidate of candidates) {
    const distance = editDistance(comparable(word), comparable(candidate))
    if (distance < least) [best, least] = [candidate, distance]
  }
  return best
}

/** A sentence to append to a message, with its leading space; empty when no candidate is anything like the word. */
export function didYouMean(word: string, candidates: Iterable<string>): string {
  const best = nearest(word, candidates)
  if (best === undefined) return ''
  const [a, b] = [word, best].map(comparable)
  return editDistance(a, b) <= 0.75 * Math.max(a.length, b.length) ? ` Did you mean ${quote(best)}?` : ''
}

/** Without case, and cut short because the distance costs the product of the lengths. */
function comparable(text: string): string {
  return text.slice(0, 200).toLowerCase()
}

export function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, j) => j)
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1]
    for (let j = 0; j < b.length; j++) next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + Number(a[i] !== b[j])))
    row = next
  }
  return row[b.length]
}
