const COUNTRIES = [
  { code: 'BR', customers: ['João', 'Conceição'] },
  { code: 'DE', customers: ['Jürgen', 'Zoë'] },
  { code: 'JP', customers: ['佐藤', '高橋'] },
  { code: 'NZ', customers: ['Aroha', 'Tāne'] },
]
const ORDERS = 10_000
/** The first odd number that a double cannot hold. */
const FIRST_ID = 2n ** 53n + 1n
const HEADER = 'id,country,customer,amount,placed'

/** The demo's files by name, the same on every run. */
export function sampleFiles(): Record<string, string> {
  let seed = 2025
  const below = (limit: number): number => (seed = (seed * 48_271) % 2_147_483_647) % limit
  const digits = (count: number): string => String(below(10 ** count)).padStart(count, '0')
  const orders = Array.from({ length: ORDERS }, (_, index) => {
    const { code, customers } = COUNTRIES[below(COUNTRIES.length)]
    const second = new Date(Date.UTC(2025, 0, 1, 0, index * 4, below(60))).toISOString().slice(0, 19)
    const [customer, amount] = [customers[below(customers.length)], `${1 + below(500)}.${digits(2)}`]
    return `${FIRST_ID + BigInt(index)},${code},${customer},${amount},${second}.${digits(6)}Z\n`
  })
  const nextId = FIRST_ID + BigInt(ORDERS)
  return {
    'january.csv': `${HEADER}\n${orders.join('')}`,
    'february.jsonl': `{"id":${nextId},"country":"NZ","customer":"Aroha","amount":42.50,"placed":"2025-02-01T08:30:00Z","gift":{"wrapped":true}}\n`,
    'rounding.csv': `${HEADER}\n${nextId + 1n},DE,Zoë,19.999,2025-02-02T10:00:00Z\n`,
    'corrections.csv': `${HEADER}\n${FIRST_ID},DE,Zoë,99.00,2025-01-01T00:00:00Z\n${nextId + 1n},JP,佐藤,7.25,2025-02-03T12:00:00Z\n`,
    'refund.csv': `${HEADER}\n${nextId + 1n},DE,Zoë,-5.00,2025-02-02T10:00:00Z\n`,
  }
}
