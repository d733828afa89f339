// JavaScript's engine is fast but cannot be stopped, so it gets only work that is known to be small.

import { flagsFor, hasNode, isAnchored, lengthsOf, type Pattern, type RegexNode } from './tree.ts'

/** Engines refuse much longer ones, and only when they first run them. */
const LONGEST_PATTERN = 2000

/** The pattern as a global expression, if it means the same there. */
export function nativeRegex({ text, root }: Pattern): RegExp | undefined {
  if (text.length > LONGEST_PATTERN || hasNode(root, differsInJavaScript)) return undefined
  // V8 also tries a match between the halves of a character, where only an empty one can succeed.
  if (lengthsOf(root)[0] === 0 && !isAnchored(root) && hasNode(root, isNegative)) return undefined
  const source = sourceOf(root)
  return new RegExp(source, `g${flagsFor(source, false)}`)
}

/** JavaScript clears groups on each repetition, rejects an empty one, looks behind backwards, and folds all or nothing. */
function differsInJavaScript(node: RegexNode): boolean {
  const captures = (body: RegexNode): boolean => hasNode(body, ({ kind }) => kind === 'group')
  if (node.kind === 'repeat') return lengthsOf(node.body)[0] === 0 || (node.max > 1 && captures(node.body))
  if (node.kind === 'look') return node.behind && captures(node.body)
  return node.kind === 'set' ? node.folds : node.kind === 'atomic' || node.kind === 'reference'
}

function isNegative(node: RegexNode): boolean {
  return node.kind === 'look' ? node.negated : node.kind === 'anchor' && node.source.includes('(?<!')
}

function sourceOf(node: RegexNode): string {
  switch (node.kind) {
    case 'sequence':
      return node.parts.map(sourceOf).join('')
    case 'choice':
      return `(?:${node.parts.map(sourceOf).join('|')})`
    case 'group':
      return `(${sourceOf(node.body)})`
    case 'look':
      return `(?${node.behind ? '<' : ''}${node.negated ? '!' : '='}${sourceOf(node.body)})`
    case 'repeat':
      return `(?:${sourceOf(node.body)}){${node.min},${node.max === Infinity ? '' : node.max}}${node.lazy ? '?' : ''}`
    default:
      return 'source' in node ? node.source : ''
  }
}

/** No search of a text of this length takes more steps. */
export function worstSteps(root: RegexNode, length: number): number {
  return costOf(root, length).steps * (isAnchored(root) ? 1 : length + 1)
}

/** In how many ways a node can match at one place, and the steps to try them all. */
function costOf(node: RegexNode, length: number): { ways: number; steps: number } {
  if ('parts' in node) {
    const costs = node.parts.map((part) => costOf(part, length))
    if (node.kind === 'choice') return costs.reduce((a, b) => ({ ways: a.ways + b.ways, steps: a.steps + b.steps }))
    return costs.reduce((a, b) => ({ ways: a.ways * b.ways, steps: a.steps + a.ways * b.steps }), { ways: 1, steps: 1 })
  }
  if (!('body' in node)) return { ways: 1, steps: 1 }
  const body = costOf(node.body, length)
  if (node.kind === 'look') {
    // A sequence is tried from its end when looking behind.
    return { ways: 1, steps: node.behind ? body.steps * body.ways : body.steps }
  }
  if (node.kind !== 'repeat') return body
  const count = Math.min(node.max, length)
  if (body.ways === 1) return { ways: Math.max(1, count - node.min + 1), steps: (count + 1) * body.steps }
  const ways = 2 * body.ways ** count
  return { ways, steps: ways * body.steps }
}
