// spark-defaults.conf has the syntax of Java's properties files.
import { DeltaError } from '@siltlake/core/internal'

/** A config file's name, for messages, and its content. */
export interface ConfigFile {
  readonly name: string
  readonly content: string | Uint8Array
}

export interface ConfLine {
  readonly key: string
  readonly value: string
  /** Where the entry starts, from 1. */
  readonly line: number
}

const LARGEST_FILE = 2 ** 20
const ESCAPES: Readonly<Record<string, string>> = { t: '\t', n: '\n', r: '\r', f: '\f' }
const ENTRY = /^((?:\\.|[^\\\s=:])*)\s*[=:]?\s*(.*)$/s

export function parseConfFile({ name, content }: ConfigFile): ConfLine[] {
  if (content.length > LARGEST_FILE) {
    throw new DeltaError('LIMIT_EXCEEDED', `${name} is over 1 MiB, too large for a config file`, { path: name })
  }
  const lines = (typeof content === 'string' ? content : decode(content)).split(/\r\n|\r|\n/)
  const entries: ConfLine[] = []
  for (let at = 0; at < lines.length;) {
    const line = at + 1
    // Trimming also removes a byte order mark.
    let part = lines[at++].trimStart()
    if (part === '' || part.startsWith('#') || part.startsWith('!')) continue
    let text = ''
    while (isContinued(part)) {
      text += part.slice(0, -1)
      part = (lines[at++] ?? '').trimStart()
    }
    text += part
    if (text === '') continue
    const [, key, value] = ENTRY.exec(text)!
    entries.push({ key: unescape(key, name, line), value: unescape(value.trimEnd(), name, line), line })
  }
  return entries
}

function isContinued(line: string): boolean {
  let backslashes = 0
  while (line[line.length - 1 - backslashes] === '\\') backslashes++
  return backslashes % 2 === 1
}

function unescape(text: string, path: string, line: number): string {
  return text.replace(/\\(u[\da-fA-F]{4}|.?)/gs, (_, escape: string) => {
    if (escape.length > 1) return String.fromCharCode(Number.parseInt(escape.slice(1), 16))
    if (escape !== 'u') return ESCAPES[escape] ?? escape
    const message = `${path}, line ${line}: \\u must be followed by four hexadecimal digits. Write a backslash as \\\\`
    throw new DeltaError('INVALID_CONFIG', message, { path, line })
  })
}

/** Windows editors and PowerShell save UTF-16, and older editors Latin-1. */
function decode(bytes: Uint8Array): string {
  const [first, second] = bytes
  if ((first === 0xff && second === 0xfe) || second === 0) return new TextDecoder('utf-16le').decode(bytes)
  if ((first === 0xfe && second === 0xff) || first === 0) return new TextDecoder('utf-16be').decode(bytes)
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes)
  } catch {
    return new TextDecoder('latin1').decode(bytes)
  }
}
