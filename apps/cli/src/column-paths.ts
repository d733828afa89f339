import { hasCode } from '@siltlake/core/internal'
import { parseColumnPaths } from '@siltlake/expr/internal'
import { InvalidArgumentError } from 'commander'

/** Collects columns between commas, as SQL spells them: dots lead into structs, and odd names go in backticks. */
export function columnPaths(text: string, earlier: readonly string[][] = []): string[][] {
  try {
    return [...earlier, ...parseColumnPaths(text)]
  } catch (error) {
    if (!hasCode(error, 'SYNTAX_ERROR')) throw error
    throw new InvalidArgumentError('Give column names with commas between them, and put odd names in backticks')
  }
}
