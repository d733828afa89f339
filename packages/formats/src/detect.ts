import { fileError, type InputFile, readHead, startsWith } from './input.ts'
import { type InputFormat, optionName } from './options.ts'

const EXTENSIONS = new Map<string, InputFormat>([
  ['csv', 'csv'],
  ['tsv', 'csv'],
  ['tab', 'csv'],
  ['psv', 'csv'],
  ['json', 'json'],
  ['jsonl', 'jsonl'],
  ['ndjson', 'jsonl'],
  ['parquet', 'parquet'],
  ['arrow', 'arrow'],
  ['arrows', 'arrow'],
  ['feather', 'arrow'],
  ['ipc', 'arrow'],
])

const UNREADABLE = [
  ['PK\x03\x04', 'a zip archive or an Excel workbook; unpack it, or save it as CSV'],
  ['\xd0\xcf\x11\xe0', 'an Excel workbook; save it as CSV'],
  ['\x28\xb5\x2f\xfd', 'compressed with zstd; unpack it, or use gzip'],
  ['\xfd7zXZ', 'compressed with xz; unpack it, or use gzip'],
  ['BZh91AY', 'compressed with bzip2; unpack it, or use gzip'],
  ['Obj\x01', 'an Avro file, which cannot be read'],
  ['%PDF-', 'a PDF document, which cannot be read'],
]

export function extensionOf(file: InputFile): string {
  return /\.(\w+)$/.exec(file.name.toLowerCase().replace(/\.gz$/, ''))?.[1] ?? ''
}

/** By magic bytes, then extension, then content. */
export async function detectFormat(file: InputFile, signal: AbortSignal | undefined): Promise<InputFormat> {
  const head = await readHead(file, signal)
  // A CSV header may start with PAR1, but never goes on with Thrift's first byte.
  if (startsWith(head, 'PAR1\x15')) return 'parquet'
  if (startsWith(head, 'ARROW1\0') || startsWith(head, '\xff\xff\xff\xff')) return 'arrow'
  for (const [magic, what] of UNREADABLE) if (startsWith(head, magic)) throw fileError(file, `this is ${what}`)
  const named = EXTENSIONS.get(extensionOf(file))
  if (named) return named
  if (
    startsWith(head, 'PAR1') &&
    file.size >= 12 &&
    startsWith(await file.read(file.size - 4, file.size, signal), 'PAR1')
  )
    return 'parquet'
  // Without its zeros and byte order mark, the start of UTF-16 reads as ASCII too.
  const text = String.fromCharCode(...head.filter((byte) => byte !== 0)).replace(
    /^(\xef\xbb\xbf|\xff\xfe|\xfe\xff)/,
    '',
  )
  if (/^\s*(\{\s*["}]|\[\s*[[\]{])/.test(text)) return 'json'
  if (/^\s*<(\?xml|!doctype|html)/i.test(text)) {
    throw fileError(
      file,
      `this is XML or HTML, which cannot be read; if it is CSV after all, set ${optionName('format')}`,
    )
  }
  // Even UTF-16 has no three zeros in a row, and nearly every binary format starts with some.
  if (String.fromCharCode(...head).includes('\0\0\0'))
    throw fileError(file, `this is not text; if it is CSV after all, set ${optionName('format')}`)
  return 'csv'
}
