export type Style = Readonly<Record<'bold' | 'dim' | 'accent', (text: string) => string>>

const same = (text: string): string => text

export const PLAIN: Style = { bold: same, dim: same, accent: same }

export const COLOURED: Style = {
  bold: (text) => `\x1b[1m${text}\x1b[22m`,
  dim: (text) => `\x1b[2m${text}\x1b[22m`,
  accent: (text) => `\x1b[36m${text}\x1b[39m`,
}
