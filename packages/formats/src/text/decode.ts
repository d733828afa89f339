import { concatBytes, DeltaError, quote, type Warning } from '@siltlake/core/internal'
import { fileError, type InputFile, readChunks, readHead, startsWith } from '../input.ts'
import { optionName, type ReadFilesOptions } from '../options.ts'

/** Decodes the next bytes, or ends the text when given none. Undefined when they are not valid. */
type Decode = (bytes?: Uint8Array) => string | undefined

// Small pieces keep the cells made from each one in the young generation of the heap.
const PIECE_BYTES = 2 ** 16

// Bytes 0x80 to 0x9F. Some versions of Node decode Windows-1252 as Latin-1, which has control codes there.
const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ'

/** UTF-8 mixed in, a byte that Windows-1252 lacks, or a word with no ASCII letter, as in Cyrillic or Japanese. */
const NOT_WESTERN = /[\xc2-\xc5][\x80-\xbf]|[\xe0-\xf4][\x80-\xbf]{2}|[\x81\x8d\x8f\x90\x9d]|[\x80-\xff]{4}/

/** Where Windows-1252 has signs such as ³ and ¿, Central Europe has letters, so Łódź and były come out with signs inside. */
const SIGN_IN_WORD =
  /[a-z][\xb3\xb9\xbe\xbf][a-z]{2}|[a-z]{2}[\xb3\xb9\xbe\xbf][a-z]|(?<![\w\xc0-\xff])[\xa3\xa5\xaf\xbc][a-z\xe0-\xff]{3}/

export function countLines(text: string, end = text.length): number {
  let count = 0
  for (let at = text.indexOf('\n'); at >= 0 && at < end; at = text.indexOf('\n', at + 1)) count++
  return count
}

/** A file's text in pieces, without its byte order mark. */
export async function* readText(file: InputFile, { encoding, signal }: ReadFilesOptions): AsyncGenerator<string> {
  const head = await readHead(file, signal)
  if (startsWith(head, '\xff\xfe\0\0') || startsWith(head, '\0\0\xfe\xff'))
    throw fileError(file, 'this is UTF-32; save it as UTF-8')
  const label = markedEncoding(head) ?? encoding ?? unmarkedUtf16(head)
  const decode = label === undefined ? westernDecoder() : decoderFor(label)
  let line = 1
  const next = (bytes?: Uint8Array): string => {
    const text = decode(bytes)
    if (text === undefined) throw undecodable(file, label, line, bytes)
    line += countLines(text)
    return text
  }
  for await (const chunk of readChunks(file, signal)) {
    for (let at = 0; at < chunk.length; at += PIECE_BYTES) yield next(chunk.subarray(at, at + PIECE_BYTES))
  }
  yield next()
}

/** Other single-byte encodings may read as Windows-1252 with the wrong accents, which only a person can see. */
export async function encodingWarning(file: InputFile, options: ReadFilesOptions): Promise<Warning | undefined> {
  const head = await readHead(file, options.signal)
  if (markedEncoding(head) ?? options.encoding ?? unmarkedUtf16(head)) return undefined
  const utf8 = decoderFor('utf-8')
  let valid = true
  for await (const chunk of readChunks(file, options.signal)) if (!(valid = utf8(chunk) !== undefined)) break
  if (valid && utf8() !== undefined) return undefined
  for await (const piece of readText(file, options)) {
    const word = /\p{L}{0,20}[^\0-\x7f]\p{L}{0,20}/u.exec(piece)?.[0]
    if (word === undefined) continue
    const advice = `if that is wrong, set ${optionName('encoding')}, such as windows-1250 for Central Europe`
    const message = `${file.name} is not UTF-8 and is read as Windows-1252, which gives ${quote(word)}; ${advice}`
    return { code: 'ENCODING_ASSUMED', message }
  }
  return undefined
}

function undecodable(file: InputFile, label: string | undefined, firstLine: number, bytes?: Uint8Array): DeltaError {
  const loose = new TextDecoder(label).decode(bytes)
  // The first character may be the tail of one that began in the piece before.
  const at = Math.max(0, loose.indexOf('\ufffd', firstLine > 1 ? 3 : 0))
  const value = loose.slice(Math.max(loose.lastIndexOf('\n', at) + 1, at - 20), at + 20).split(/[\r\n]/)[0]
  const expected = label ?? 'UTF-8 or Windows-1252 throughout'
  const problem = `the text near ${quote(value)} is not ${expected}; set ${optionName('encoding')}, or save the file as UTF-8`
  return fileError(file, problem, { line: firstLine + countLines(loose, at), value })
}

function markedEncoding(head: Uint8Array): string | undefined {
  if (startsWith(head, '\xef\xbb\xbf')) return 'utf-8'
  return startsWith(head, '\xff\xfe') ? 'utf-16le' : startsWith(head, '\xfe\xff') ? 'utf-16be' : undefined
}

function unmarkedUtf16(head: Uint8Array): string | undefined {
  const zeros = [0, 0]
  head.forEach((byte, at) => (zeros[at & 1] += Number(byte === 0)))
  if (zeros[1] > head.length / 8 && zeros[0] < zeros[1] / 4) return 'utf-16le'
  return zeros[0] > head.length / 8 && zeros[1] < zeros[0] / 4 ? 'utf-16be' : undefined
}

function decoderFor(label: string): Decode {
  let decoder: TextDecoder
  try {
    decoder = new TextDecoder(label, { fatal: true })
  } catch (cause) {
    throw new DeltaError('INVALID_ARGUMENT', `There is no encoding ${quote(label)}`, { cause })
  }
  if (decoder.encoding === 'windows-1252') return (bytes) => (bytes ? fromLatin1(latin1(bytes)) : '')
  return (bytes) => attempt(() => decoder.decode(bytes, { stream: bytes !== undefined }))
}

export function isUtf8(bytes: Uint8Array): boolean {
  return attempt(() => new TextDecoder('utf-8', { fatal: true }).decode(bytes)) !== undefined
}

function attempt(decode: () => string): string | undefined {
  try {
    return decode()
  } catch {
    return undefined
  }
}

function latin1(bytes: Uint8Array): string {
  let text = ''
  for (let at = 0; at < bytes.length; at += 8192)
    text += Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + 8192))
  return text
}

function fromLatin1(text: string): string {
  return text.replace(/[\x80-\x9f]/g, (code) => WINDOWS_1252[code.charCodeAt(0) - 0x80])
}

/** UTF-8 or Windows-1252. They agree on ASCII, so the choice waits for the first other byte, and then holds. */
function westernDecoder(): Decode {
  const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true })
  let chosen: 'utf-8' | 'windows-1252' | undefined
  let held: Uint8Array = new Uint8Array(0)
  return (more) => {
    const all = more === undefined ? held : held.length > 0 ? concatBytes([held, more]) : more
    const end = more === undefined ? all.length : wholeCharacters(all)
    const bytes = all.subarray(0, end)
    held = all.subarray(end)
    if (chosen !== 'windows-1252') {
      const text = attempt(() => utf8.decode(bytes))
      if (text !== undefined && text.length !== bytes.length) chosen = 'utf-8'
      if (text !== undefined || chosen === 'utf-8') return text
      chosen = 'windows-1252'
    }
    const text = latin1(bytes)
    return NOT_WESTERN.test(text) || SIGN_IN_WORD.test(text) ? undefined : fromLatin1(text)
  }
}

/** The length without a last UTF-8 sequence, which may be incomplete. */
function wholeCharacters(bytes: Uint8Array): number {
  for (let at = bytes.length - 1; at >= Math.max(0, bytes.length - 3) && bytes[at] >= 0x80; at--) {
    if (bytes[at] >= 0xc0) return at
  }
  return bytes.length
}
