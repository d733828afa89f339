// JSON events of about 40 nested fields and 1 KB. Some fields are optional, and one event in 50 has a key of its own.
import { join } from 'node:path'
import { scan, write } from 'siltlake'
import { randomNumbers } from './events.js'

const WORDS = 'alpha basket cotton denim linen navy outlet premium sale slim summer travel vintage wool'.split(' ')
/** More than a row group holds, so that repeating them does not help compression. */
const DISTINCT_ROWS = 50_000

/** @param {number} id */
function jsonEvent(id) {
  const below = randomNumbers(id)
  const word = () => WORDS[below(WORDS.length)]
  const words = (/** @type {number} */ count) => Array.from({ length: count }, word).join(' ')
  const hex = () => (2 ** 32 + below(2 ** 32)).toString(16).slice(1)
  const item = () => ({
    sku: `SKU-${below(50_000)}`,
    title: words(3),
    price: below(20_000) / 100,
    quantity: 1 + below(4),
  })
  return JSON.stringify({
    id,
    type: ['view', 'click', 'search', 'cart', 'purchase'][below(5)],
    time: new Date(Date.UTC(2024, 0, 1) + id * 1000 + below(1000)).toISOString(),
    session: { id: hex() + hex(), step: below(40), seconds: below(3600), isNew: below(4) === 0 },
    user: {
      id: below(1_000_000),
      email: below(3) > 0 ? `${word()}.${below(10_000)}@mail.example` : undefined,
      plan: ['free', 'plus', 'team'][below(3)],
      address: { country: `C${below(50)}`, city: `${word()} ${below(300)}`, postcode: String(10_000 + below(9000)) },
    },
    device: {
      agent: `Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/${100 + below(30)}.0 Safari/537.36`,
      system: ['android', 'ios', 'linux', 'windows'][below(4)],
      screen: { width: 320 * (1 + below(8)), height: 240 * (1 + below(8)), density: 1 + below(3) },
      language: ['en-NZ', 'en-US', 'de-DE', 'ja-JP'][below(4)],
    },
    page: {
      url: `https://shop.example/${word()}/${word()}/item/${below(1_000_000)}`,
      title: words(6),
      referrer: below(4) > 0 ? `https://search.example/?q=${word()}+${word()}` : null,
      timing: { dns: below(200), connect: below(400), render: below(5000) },
    },
    campaign: below(2) > 0 ? { source: word(), medium: word(), name: words(2) } : undefined,
    order: {
      cents: below(50_000),
      currency: ['NZD', 'USD', 'EUR'][below(3)],
      items: Array.from({ length: 1 + below(3) }, item),
    },
    tags: Array.from({ length: below(4) }, word),
    [`experiment${below(1000)}`]: below(50) === 0 ? word() : undefined,
  })
}

/**
 * Writes the events to the column `v` of the tables `text` and `plain` in a folder.
 *
 * @param {string} folder
 * @param {number} rows
 */
export async function writeJsonEvents(folder, rows) {
  const events = Array.from({ length: Math.min(rows, DISTINCT_ROWS) }, (_, id) => ({ v: jsonEvent(id) }))
  await write(join(folder, 'text'), Array.from({ length: Math.round(rows / events.length) }, () => events).flat())
  await write(join(folder, 'plain'), variantsOf(folder, 'text'))
}

/**
 * @param {string} folder
 * @param {Form} form
 */
export function variantsOf(folder, form) {
  return scan(join(folder, form), { columns: form === 'text' ? 'parse_json(v) AS v' : 'v' })
}

/** @typedef {'shredded' | 'plain' | 'text'} Form */

/** @param {Form} form */
export function optionsFor(form) {
  return form === 'shredded' ? { properties: { 'delta.enableVariantShredding': 'true' } } : {}
}

/** @param {Form} form */
export function centsOf(form) {
  return { columns: form === 'text' ? "get_json_object(v, '$.order.cents')::int" : 'v:order.cents::int' }
}

/**
 * @param {string} table
 * @param {Form} form
 */
export async function sumCents(table, form) {
  let sum = 0
  for await (const batch of scan(table, centsOf(form)))
    for (const cents of batch.getChildAt(0)?.toArray() ?? []) sum += cents
  return sum
}
