import { eastAsianWidth } from 'get-east-asian-width'

const INVISIBLE = /^[\p{Mn}\p{Me}\p{Default_Ignorable_Code_Point}]$/u
const EMOJI = /^\p{Emoji_Presentation}|^\p{Emoji}\ufe0f/u
/** Text in which several code points may share one place. */
const CLUSTERED = /[\p{Emoji_Modifier}\p{Regional_Indicator}\u1160-\u11ff]|\u200d|\ufe0f/u

let segmenter: Intl.Segmenter | undefined

/** How many columns of a terminal the text takes. It must hold no control characters. */
export function displayWidth(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length
  let width = 0
  if (CLUSTERED.test(text)) {
    segmenter ??= new Intl.Segmenter('en')
    // Segmenting takes time by the square of the length, and text this long is past aligning anyway.
    if (text.length > 1000) return text.length
    for (const { segment } of segmenter.segment(text)) width += EMOJI.test(segment) ? 2 : firstWidth(segment)
  } else for (const character of text) width += firstWidth(character)
  return width
}

function firstWidth(text: string): number {
  return INVISIBLE.test(text) ? 0 : eastAsianWidth(text.codePointAt(0) as number)
}
