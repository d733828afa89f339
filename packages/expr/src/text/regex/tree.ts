export type RegexNode =
  /** One character. `source` is JavaScript's spelling, and `folds` ignores case throughout Unicode. */
  | { readonly kind: 'set'; readonly source: string; readonly folds: boolean }
  | { readonly kind: 'anchor'; readonly source: string }
  | { readonly kind: 'sequence' | 'choice'; readonly parts: readonly RegexNode[] }
  | { readonly kind: 'group'; readonly body: RegexNode; readonly number: number }
  | { readonly kind: 'atomic'; readonly body: RegexNode }
  | { readonly kind: 'look'; readonly body: RegexNode; readonly behind: boolean; readonly negated: boolean }
  | {
      readonly kind: 'repeat'
      readonly body: RegexNode
      readonly min: number
      readonly max: number
      readonly lazy: boolean
    }
  | { readonly kind: 'reference'; readonly number: number; readonly folds: 'ascii' | 'unicode' | undefined }

export interface Pattern {
  readonly text: string
  readonly root: RegexNode
  readonly groupCount: number
  readonly groupNumbers: ReadonlyMap<string, number>
}

/** The text of each group, of which 0 is the whole match. */
export interface Match {
  readonly index: number
  readonly 0: string
  readonly [group: number]: string | undefined
}

/** Only nested sets and intersections need the newer `v` mode. */
export function flagsFor(source: string, folds: boolean): string {
  return (/\[[^\][]*\[/.test(source) ? 'v' : 'u') + (folds ? 'i' : '')
}

export function hasNode(node: RegexNode, test: (node: RegexNode) => boolean): boolean {
  if (test(node)) return true
  return 'parts' in node ? node.parts.some((part) => hasNode(part, test)) : 'body' in node && hasNode(node.body, test)
}

/** The fewest and the most characters that a node can match. */
export function lengthsOf(node: RegexNode): [number, number] {
  switch (node.kind) {
    case 'set':
      return [1, 1]
    case 'anchor':
    case 'look':
      return [0, 0]
    case 'reference':
      return [0, Infinity]
    case 'group':
    case 'atomic':
      return lengthsOf(node.body)
    case 'sequence':
      return node.parts.map(lengthsOf).reduce((a, b) => [a[0] + b[0], a[1] + b[1]], [0, 0])
    case 'choice':
      return node.parts.map(lengthsOf).reduce((a, b) => [Math.min(a[0], b[0]), Math.max(a[1], b[1])])
    case 'repeat': {
      const [least, most] = lengthsOf(node.body)
      return [least * node.min || 0, most * node.max || 0]
    }
  }
}

/** What a pattern must match first. */
export function firstOf(node: RegexNode): RegexNode {
  if (node.kind === 'group') return firstOf(node.body)
  return node.kind === 'sequence' && node.parts.length > 0 ? firstOf(node.parts[0]) : node
}

export function isAnchored(root: RegexNode): boolean {
  const first = firstOf(root)
  return first.kind === 'anchor' && first.source === '^'
}
