// Just enough of FlatBuffers to check Arrow's metadata. apache-arrow trusts it, and loops for minutes over a damaged
// vector length. Field numbers are those of Arrow's Message.fbs, Schema.fbs and File.fbs.

/** By field number: a vector of items of so many bytes, a table, or a vector of tables. */
interface TableShape {
  [field: number]: number | TableShape | [TableShape]
}

const KEY_VALUE: TableShape = { 0: 1, 1: 1 }
const FIELD: TableShape = { 0: 1, 6: [KEY_VALUE] }
FIELD[5] = [FIELD]
const SCHEMA: TableShape = { 1: [FIELD], 2: [KEY_VALUE] }
const RECORD_BATCH: TableShape = { 1: 16, 2: 16, 4: 8 }
const HEADERS: Partial<Record<number, TableShape>> = { 1: SCHEMA, 2: { 1: RECORD_BATCH }, 3: RECORD_BATCH }
const BLOCK_BYTES = 24
const FOOTER: TableShape = { 1: SCHEMA, 2: BLOCK_BYTES, 3: BLOCK_BYTES, 4: [KEY_VALUE] }

export function follow(view: DataView, at: number): number {
  return at + view.getUint32(at, true)
}

/** Where a table's field is; 0 when it is absent. */
export function fieldAt(view: DataView, table: number, field: number): number {
  const layout = table - view.getInt32(table, true)
  const offset = 4 + 2 * field < view.getUint16(layout, true) ? view.getUint16(layout + 4 + 2 * field, true) : 0
  return offset && table + offset
}

function checkRoot(view: DataView, root: TableShape): void {
  let budget = view.byteLength
  function check(table: number, shape: TableShape): void {
    if (budget-- < 0) throw new Error('its metadata refers to itself')
    for (const [field, inner] of Object.entries(shape) as [string, TableShape[number]][]) {
      const at = fieldAt(view, table, Number(field))
      if (at === 0) continue
      const target = follow(view, at)
      if (typeof inner !== 'number' && !Array.isArray(inner)) {
        check(target, inner)
        continue
      }
      const end = target + 4 + view.getUint32(target, true) * (typeof inner === 'number' ? inner : 4)
      if (end > view.byteLength) throw new Error('its metadata is damaged')
      if (Array.isArray(inner)) for (let item = target + 4; item < end; item += 4) check(follow(view, item), inner[0])
    }
  }
  check(follow(view, 0), root)
}

/** Checks a message's metadata, and gives the length of its body. */
export function checkMessage(view: DataView): number {
  const message = follow(view, 0)
  const header = HEADERS[view.getUint8(fieldAt(view, message, 1))]
  if (!header) throw new Error('a message is neither a schema nor a batch')
  checkRoot(view, { 2: header, 4: [KEY_VALUE] })
  const at = fieldAt(view, message, 3)
  return at && Number(view.getBigUint64(at, true))
}

/** Checks a file's footer, and gives the positions of its messages. */
export function checkFooter(view: DataView): number[] {
  checkRoot(view, FOOTER)
  return [2, 3].flatMap((field) => {
    const at = fieldAt(view, follow(view, 0), field)
    const blocks = at && follow(view, at)
    const length = at && view.getUint32(blocks, true)
    return Array.from({ length }, (_, index) => Number(view.getBigUint64(blocks + 4 + index * BLOCK_BYTES, true)))
  })
}
