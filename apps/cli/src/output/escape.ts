/** Controls, line separators and the marks that reorder text: all can make a terminal show what is not there. */
const UNSAFE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu
const SHORT_FORMS: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' }

/** One line that a terminal shows as it is. The escapes are JSON's, so JSON stays valid. */
export function escapeControls(text: string): string {
  return text.replace(UNSAFE, (mark) => SHORT_FORMS[mark] ?? `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`)
}

/** A string value, in quotes if it could be taken for null, for padding or for an escape that it does not hold. */
export function showString(text: string): string {
  const plain = text !== '' && text !== 'null' && !/^["\s]|\s$/.test(text) && text.search(UNSAFE) < 0
  return plain ? text : escapeControls(JSON.stringify(text))
}
