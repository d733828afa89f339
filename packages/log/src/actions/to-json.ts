import { concatBytes, encodeUtf8, stringifyJson } from '@siltlake/core/internal'
import type { Action } from './actions.ts'

const LINES_PER_PIECE = 4096

/** What the log holds under the action's name. */
export function actionBody(action: Action): object {
  return action.kind === 'commitInfo' ? action.fields : { ...action, kind: undefined }
}

/** One line an action. Built in pieces, as a large commit is longer than a string may be. */
export function encodeActions(actions: readonly Action[]): Uint8Array {
  const pieces: Uint8Array[] = []
  for (let at = 0; at < actions.length; at += LINES_PER_PIECE) {
    const lines = actions
      .slice(at, at + LINES_PER_PIECE)
      .map((action) => `{"${action.kind}":${stringifyJson(actionBody(action))}}\n`)
    pieces.push(encodeUtf8(lines.join('')))
  }
  return concatBytes(pieces)
}
