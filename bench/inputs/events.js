// The `events` data set. A batch depends only on its first id, so every run and every process gets the same rows.
import { createWriteStream } from 'node:fs'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import * as arrow from 'apache-arrow'
import { scaled } from './scale.js'

const FIRST_SECOND = Date.UTC(2024, 0, 1) / 1000
const COUNTRIES = Array.from({ length: 50 }, (_, i) => String.fromCharCode(65 + (i % 26), 65 + ((i * 7) % 25)))
const EVENTS = ['view', 'click', 'search', 'cart', 'purchase']
const URL_PREFIX = 'https://shop.example/item/'

const TYPES = {
  id: new arrow.Int64(),
  ts: new arrow.TimestampMicrosecond('UTC'),
  user_id: new arrow.Int32(),
  country: new arrow.Utf8(),
  event: new arrow.Utf8(),
  url: new arrow.Utf8(),
  amount: new arrow.Float64(),
  ok: new arrow.Bool(),
}
export const SCHEMA = new arrow.Schema(Object.entries(TYPES).map(([name, type]) => new arrow.Field(name, type, true)))

/**
 * Whole numbers below a bound, from a counter passed through a 32-bit mixer.
 *
 * @param {number} seed
 * @returns {(bound: number) => number}
 */
export function randomNumbers(seed) {
  const mix = (/** @type {number} */ x) => {
    x = Math.imul(x ^ (x >>> 16), 0x85ebca6b)
    x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35)
    return x ^ (x >>> 16)
  }
  const key = mix(seed + 1)
  let counter = 0
  return (bound) => Math.floor(((mix(mix(++counter) ^ key) >>> 0) / 2 ** 32) * bound)
}

/**
 * @param {number} length
 * @param {number} longest
 * @param {() => string} next ASCII text.
 */
function strings(length, longest, next) {
  const data = new Uint8Array(length * longest)
  const valueOffsets = new Int32Array(length + 1)
  let end = 0
  for (let row = 0; row < length; row++) {
    const text = next()
    for (let i = 0; i < text.length; i++) data[end++] = text.charCodeAt(i)
    valueOffsets[row + 1] = end
  }
  return arrow.makeData({ type: new arrow.Utf8(), length, valueOffsets, data: data.subarray(0, end) })
}

/**
 * @param {number} first
 * @param {number} length
 * @param {number} users
 */
function eventBatch(first, length, users) {
  const below = randomNumbers(first)
  const [id, ts] = [new BigInt64Array(length), new BigInt64Array(length)]
  const [user, amount] = [new Int32Array(length), new Float64Array(length)]
  const [hasAmount, ok] = [new Uint8Array(Math.ceil(length / 8)), new Uint8Array(Math.ceil(length / 8))]
  for (let row = 0; row < length; row++) {
    id[row] = BigInt(first + row)
    ts[row] = BigInt((FIRST_SECOND + first + row) * 1e6 + below(1e6))
    user[row] = below(users)
    amount[row] = below(50_001) / 100
    if (below(10) > 0) hasAmount[row >> 3] |= 1 << (row & 7)
    if (below(10) > 0) ok[row >> 3] |= 1 << (row & 7)
  }
  const children = [
    arrow.makeData({ type: TYPES.id, length, data: id }),
    arrow.makeData({ type: TYPES.ts, length, data: ts }),
    arrow.makeData({ type: TYPES.user_id, length, data: user }),
    strings(length, 2, () => COUNTRIES[below(COUNTRIES.length)]),
    strings(length, 8, () => EVENTS[below(EVENTS.length)]),
    strings(length, URL_PREFIX.length + 9, () => URL_PREFIX + below(1e9)),
    arrow.makeData({ type: TYPES.amount, length, data: amount, nullBitmap: hasAmount }),
    arrow.makeData({ type: TYPES.ok, length, data: ok }),
  ]
  return new arrow.RecordBatch(SCHEMA, arrow.makeData({ type: new arrow.Struct(SCHEMA.fields), length, children }))
}

/** @typedef {{ rows: number, batchRows?: number, users?: number }} Events */

/**
 * Batches, each made when it is asked for.
 *
 * @param {Events} events
 */
export function* eventBatches({ rows, batchRows = 65_536, users = 1_000_000 }) {
  for (let first = 0; first < rows; first += batchRows) {
    yield eventBatch(first, Math.min(batchRows, rows - first), users)
  }
}

/**
 * The usual input: 5 million rows in 10 batches.
 *
 * @param {number} scale
 * @returns {Events}
 */
export function usualEvents(scale) {
  const batchRows = scaled(500_000, scale)
  return { rows: 10 * batchRows, batchRows }
}

/**
 * Writes an Arrow IPC file in a folder, and gives its path.
 *
 * @param {string} folder
 * @param {Iterable<arrow.RecordBatch>} batches
 * @param {arrow.Schema} schema
 */
export async function saveArrow(folder, batches, schema = SCHEMA) {
  const path = join(folder, `${crypto.randomUUID()}.arrow`)
  const writer = new arrow.RecordBatchFileWriter().reset(undefined, schema)
  const saved = pipeline(writer, createWriteStream(path))
  for (const batch of batches) writer.write(batch)
  writer.close()
  await saved
  return path
}

/**
 * Sums that do not depend on the order of the rows, for checking a stream that is too large to keep.
 *
 * @param {Iterable<arrow.RecordBatch> | AsyncIterable<arrow.RecordBatch>} batches
 */
export async function tally(batches) {
  let [rows, hash, textBytes, nulls] = [0, 0, 0, 0]
  for await (const batch of batches) {
    const dataOf = (/** @type {string} */ name) => /** @type {arrow.Vector} */ (batch.getChild(name)).data[0]
    const [id, ts, user] = ['id', 'ts', 'user_id'].map((name) => {
      const { buffer, byteOffset, byteLength } = dataOf(name).values
      return new Int32Array(buffer, byteOffset, byteLength / 4)
    })
    for (let row = 0; row < batch.numRows; row++) {
      hash = (hash + Math.imul(id[2 * row] ^ ts[2 * row], 2 * user[row] + 1)) | 0
    }
    for (const { valueOffsets } of ['country', 'event', 'url'].map(dataOf)) {
      textBytes += valueOffsets[batch.numRows] - valueOffsets[0]
    }
    rows += batch.numRows
    nulls += dataOf('amount').nullCount
  }
  return { rows, hash, textBytes, nulls }
}
