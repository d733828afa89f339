// What was typed in earlier shells: a header, then a JSON string on each line, oldest first.
import { appendFile, mkdir, readFile, writeFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'

export const HISTORY_SIZE = 1000

const HEADER = '{"version":1}\n'
const PRIVATE = { mode: 0o600 }
const MAY_HOLD_SECRET =
  /password|secret|token|credential|access\.?key|account\.?key|\b(?:create|alter) (?:user|role)\b/i

/** Undefined when `SILT_HISTORY` is set and empty. */
function historyPath(): string | undefined {
  const { SILT_HISTORY, XDG_STATE_HOME } = process.env
  return (SILT_HISTORY ?? join(XDG_STATE_HOME || join(homedir(), '.local/state'), 'siltlake/sql-history')) || undefined
}

/** Newest first. A shell works without its history, so no failure is reported. */
export async function loadHistory(): Promise<string[]> {
  const path = historyPath()
  if (!path) return []
  const text = await readFile(path, 'utf8').catch(() => '')
  if (!text.startsWith(HEADER)) return []
  const lines = text.split('\n').slice(1, -1)
  const kept = lines.slice(-HISTORY_SIZE)
  if (lines.length > 2 * HISTORY_SIZE) await writeFile(path, `${HEADER}${kept.join('\n')}\n`).catch(() => {})
  return kept.flatMap(parseEntry).reverse()
}

export async function saveEntry(entry: string): Promise<void> {
  const path = historyPath()
  if (!path || MAY_HOLD_SECRET.test(entry)) return
  await mkdir(dirname(path), { recursive: true }).catch(() => {})
  await writeFile(path, HEADER, { ...PRIVATE, flag: 'wx' }).catch(() => {})
  await appendFile(path, `${JSON.stringify(entry)}\n`, PRIVATE).catch(() => {})
}

function parseEntry(line: string): string[] {
  try {
    const entry: unknown = JSON.parse(line)
    return typeof entry === 'string' ? [entry] : []
  } catch {
    return []
  }
}
