import type { CommandDefinition } from '../context.ts'

interface CommandEntry {
  readonly summary: string
  /** Called only when the command is named, so each starts without the packages of the others. */
  readonly load: () => Promise<{ default: CommandDefinition }>
}

export const COMMANDS: Readonly<Record<string, CommandEntry>> = {
  write: { summary: 'Write files to a table, creating it if it is missing', load: () => import('./write.ts') },
  load: { summary: "Append a folder's files that have not been loaded yet", load: () => import('./load.ts') },
  read: { summary: "Print a table's rows", load: () => import('./read.ts') },
  changes: { summary: 'Print the rows that a range of commits changed', load: () => import('./changes.ts') },
  delete: { summary: 'Delete the rows that meet a condition', load: () => import('./delete.ts') },
  update: { summary: 'Give columns new values in the rows that meet a condition', load: () => import('./update.ts') },
  merge: { summary: "Insert files' rows, replacing those with the same key", load: () => import('./merge.ts') },
  sql: { summary: 'Run SQL statements, or start a shell for them', load: () => import('./sql.ts') },
  serve: { summary: 'Serve the workspace to SQL clients, with a console', load: () => import('./serve.ts') },
  describe: { summary: "Print a table's columns, size, properties and features", load: () => import('./describe.ts') },
  history: { summary: "List a table's commits, newest first", load: () => import('./history.ts') },
  files: { summary: "List a table's live data files", load: () => import('./files.ts') },
  optimize: { summary: 'Merge small files, Z-order or cluster a table', load: () => import('./optimize.ts') },
  vacuum: { summary: 'Delete the files that no retained version needs', load: () => import('./vacuum.ts') },
  clone: { summary: 'Copy a table, or point a new one at its files', load: () => import('./clone.ts') },
  restore: { summary: 'Bring a table back to an earlier version', load: () => import('./restore.ts') },
  revert: { summary: 'Undo one commit and keep the later ones', load: () => import('./revert.ts') },
  convert: { summary: 'Make a folder of Parquet files a table', load: () => import('./convert.ts') },
  checkpoint: { summary: 'Write a checkpoint now and delete expired log files', load: () => import('./checkpoint.ts') },
  iceberg: {
    summary: "Bring a table's Iceberg metadata up to date, and locate it",
    load: () => import('./iceberg.ts'),
  },
  doctor: { summary: 'Check a table for damage and for upkeep that is due', load: () => import('./doctor.ts') },
  config: { summary: 'Print each setting and property, and where it came from', load: () => import('./config.ts') },
  cache: { summary: 'Show or clear the disk cache of remote data', load: () => import('./cache.ts') },
  demo: { summary: 'Build a sample table in a scratch folder and try it out', load: () => import('./demo.ts') },
}
