// Java's named sets, anchors and escapes, as JavaScript spells them.

export const LINE_END = '\\n\\r\\x85\\u2028\\u2029'
export const INPUT_END = `(?=(?:\\r\\n|[${LINE_END}])?$)(?!(?<=\\r)\\n)`
export const SETS = new Map(
  Object.entries({
    d: '0-9',
    w: '\\w',
    s: ' \\t-\\r',
    h: '\\t\\p{Zs}\\u180e',
    v: `${LINE_END}\\x0b\\f`,
    Lower: 'a-z',
    Upper: 'A-Z',
    ASCII: '\\x00-\\x7f',
    Alpha: 'a-zA-Z',
    Digit: '0-9',
    Alnum: 'a-zA-Z0-9',
    Punct: '\\x21-\\x2f\\x3a-\\x40\\x5b-\\x60\\x7b-\\x7e',
    Graph: '\\x21-\\x7e',
    Print: '\\x20-\\x7e',
    Blank: ' \\t',
    Cntrl: '\\x00-\\x1f\\x7f',
    XDigit: '0-9a-fA-F',
    Space: ' \\t-\\r',
  }),
)
export const UNICODE_SETS = new Map(
  Object.entries({ d: '\\p{Nd}', w: '\\p{Alphabetic}\\p{M}\\p{Nd}\\p{Pc}', s: '\\p{White_Space}' }),
)
const WORD = '[\\p{L}\\p{Nd}_]'
export const ANCHORS = new Map(
  Object.entries({
    A: '^',
    z: '$',
    Z: INPUT_END,
    b: `(?:(?<=${WORD})(?!${WORD})|(?<!${WORD})(?=${WORD}))`,
    B: `(?:(?<=${WORD})(?=${WORD})|(?<!${WORD})(?!${WORD}))`,
  }),
)
export const CONTROLS = new Map(Object.entries({ t: 9, n: 10, f: 12, r: 13, a: 7, e: 27 }))

export function escaped(point: number): string {
  return `\\u{${point.toString(16)}}`
}

export function unicodeProperty(javaName: string): string {
  const name = javaName.replace(/^Is/, '').replace(/[^\w=]/g, '')
  try {
    return new RegExp(`\\p{${name}}`, 'v').source
  } catch {
    return `\\p{Script=${name}}`
  }
}
