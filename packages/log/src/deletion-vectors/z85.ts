import { viewOf } from '@siltlake/core/internal'

const ALPHABET = '0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#'

/** Five characters for each four bytes; the length must be a multiple of four. */
export function encodeZ85(bytes: Uint8Array): string {
  const view = viewOf(bytes)
  let text = ''
  for (let at = 0; at < bytes.length; at += 4) {
    for (let place = 4; place >= 0; place--) text += ALPHABET[Math.floor(view.getUint32(at) / 85 ** place) % 85]
  }
  return text
}

export function decodeZ85(text: string): Uint8Array {
  if (text.length % 5 !== 0) throw new Error('its Z85 text is cut short')
  const bytes = new Uint8Array((text.length / 5) * 4)
  const view = viewOf(bytes)
  for (let at = 0, word = 0; at < text.length; at++) {
    const digit = ALPHABET.indexOf(text[at])
    word = word * 85 + digit
    if (digit < 0 || word > 0xffffffff) throw new Error('its text is not Z85')
    if (at % 5 < 4) continue
    view.setUint32(((at - 4) / 5) * 4, word)
    word = 0
  }
  return bytes
}
