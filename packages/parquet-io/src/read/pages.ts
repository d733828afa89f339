import { platform } from '#platform'
import { PageType } from '../format.ts'
import { corrupt } from './faults.ts'
import { ThriftReader, type ThriftStruct } from './thrift.ts'

export interface Page {
  readonly type: number
  /** A data page's entries, or a dictionary's values. */
  readonly count: number
  readonly encoding: number
  /** The header for this type of page. */
  readonly header: ThriftStruct
  readonly body: Uint8Array
  /** The body's size once it is decompressed. */
  readonly size: number
}

/** The field of `PageHeader` that each type of page fills. */
const HEADER_FIELDS = new Map<number, number>([
  [PageType.DATA_PAGE, 5],
  [PageType.DICTIONARY_PAGE, 7],
  [PageType.DATA_PAGE_V2, 8],
])

/** A chunk's pages, with their checksums verified. They hold exactly `entries`, which makes it safe to allocate for. */
export function readPages(chunk: Uint8Array, entries: number): Page[] {
  const reader = new ThriftReader(chunk, 'a page')
  const pages: Page[] = []
  let found = 0
  while (found < entries && reader.position < chunk.length) {
    const outer = reader.readStruct()
    const type = outer.count(1, "a page's type")
    const size = outer.count(2, "a page's size")
    const body = reader.readBytes(outer.count(3, "a page's compressed size"))
    if (size > 0x7fffffff) corrupt(`a page's size is ${size}`)
    const checksum = outer.number(4)
    if (checksum !== undefined && checksum >>> 0 !== platform.crc32(body)) corrupt('a page does not match its checksum')
    const field = HEADER_FIELDS.get(type)
    if (field === undefined) continue
    const header = outer.struct(field) ?? corrupt('a page has no header for its type')
    const count = header.count(1, "a page's number of values")
    const encoding = header.count(type === PageType.DATA_PAGE_V2 ? 4 : 2, "a page's encoding")
    if (type !== PageType.DICTIONARY_PAGE) found += count
    else if (pages.length > 0) corrupt('a dictionary is not the first page of its chunk')
    pages.push({ type, count, encoding, header, body, size })
  }
  if (found !== entries) corrupt(`the pages hold ${found} values, and the footer says ${entries}`)
  return pages
}
