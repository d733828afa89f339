// Writes docs/configuration.md from the built registry in packages/config. With --check, fails if the page is stale.
import { readFileSync, writeFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { format, resolveConfig } from 'prettier'
import * as registry from '../packages/config/dist/internal.js'

const PAGE = fileURLToPath(new URL('../docs/configuration.md', import.meta.url))

const code = (text) => `\`${text}\``
const row = (cells) => `| ${cells.join(' | ')} |`
const table = (header, rows) => [header, header.map(() => '---'), ...rows].map(row).join('\n')

function definitions(entries) {
  return entries
    .map(([key, { type, default: builtIn, doc, structural }]) => {
      const facts = `${type.name}; ${builtIn === undefined ? 'no default' : `default ${code(builtIn)}`}`
      return `- **${code(key)}** (${facts})${structural ? ' †' : ''}. ${doc}`
    })
    .join('\n')
}

const properties = Object.entries(registry.PROPERTIES)
const maintained = properties.filter(([, { internal }]) => internal)
const fixed = Object.entries(registry.FIXED_SETTINGS).map(([key, [value]]) => [code(key), code(value)])
const unsupported = Object.entries(registry.UNSUPPORTED_PROPERTIES).map(([key, harmless]) => [
  code(key),
  harmless === null ? '' : harmless === '' ? 'empty' : code(harmless),
])

const text = `<!-- Generated from packages/config/src by \`node scripts/config-reference.js\`. -->

# Configuration

Siltlake uses Spark's keys wherever Spark has one. Keys are accepted in any case.

${table(
  ['Kind', 'Keys', 'Precedence, highest first'],
  [
    ['Spark settings', '`spark.sql.*`', 'Call option, session, config file, built-in'],
    ['Runtime settings', '`spark.databricks.delta.*`, `silt.*`', 'Call option, session, config file, built-in'],
    ['Table properties', '`delta.*`', 'Table, global default, built-in'],
  ],
)}

\`\`\`js
import { createSession, explainConfig } from '@siltlake/config'

const key = 'spark.databricks.delta.snapshotPartitions'
const session = createSession({ [key]: 50 }, { file: { name: 'spark-defaults.conf', content: \`\${key} 20\` } })
const entry = explainConfig(session).find((entry) => entry.key === key)
console.log(entry.value, entry.source) // 50 session
console.log(entry.overrides[0].source) // spark-defaults.conf:1
\`\`\`

Pass a session, or a plain object of settings, as the \`config\` option of \`deltaTable\`. On the command line, use
\`--conf key=value\` and \`--properties-file FILE\`. \`silt config [table]\` shows each value, where it came from and what it
overrode.

## What is refused

A key that you set takes effect or is refused. A bad value is refused, and a misspelt key is refused with the nearest valid
one. A \`spark.*\` key that only concerns Spark, such as \`spark.executor.memory\` or Delta Spark's tuning keys, gives a warning.
That includes \`spark.hadoop.*\`: storage endpoints and credentials are not read from it.

Properties that a table already holds never block an operation. When a stored value cannot be read, the next value in order
of precedence applies. The exception is retention and log clean-up, where an unreadable value keeps everything.

## Config files

Files have the syntax of \`spark-defaults.conf\`: a key, then \`=\`, \`:\` or spaces, then the value. A line that starts with \`#\` or
\`!\` is a comment, and one that ends in a backslash continues on the next. Write a backslash as \`\\\\\`. The last line for a key
wins. A file may be UTF-8, UTF-16 or Latin-1, with any line endings, and at most 1 MiB.

## Values

${table(
  ['Type', 'Accepted', 'Stored as'],
  [
    ['boolean', '`true` or `false`, in any case', 'Lower case'],
    [
      'interval',
      '`7 days`, `interval 1 week 12 hours`, `1.5 seconds`. Units from week to microsecond; no months or years',
      '`interval N unit`',
    ],
    ['size', '`134217728`, `128m`, `1.5 GiB`. Units are binary: `k`, `kb` and `KiB` all mean 1024', 'Bytes'],
  ],
)}

## Settings

${definitions(Object.entries(registry.SETTINGS))}

## Table properties

The setting \`spark.databricks.delta.properties.defaults.X\` is the global default of \`delta.X\`. Global defaults are copied into
a table when it is created. They also apply to an existing table that lacks the property, except for those marked †, which
change the protocol or the file format.

${definitions(properties.filter(([, { internal }]) => !internal))}

\`delta.feature.NAME\`, \`delta.minReaderVersion\` and \`delta.minWriterVersion\` ask for table features and protocol versions, and
\`delta.constraints.NAME\` holds a CHECK constraint. Keys that do not start with \`delta.\` are yours, and are stored as given.

### Retention

Other engines do not see your global defaults. So nothing is deleted or expired on a global default that is shorter than the
built-in retention and is not stored in the table, unless \`spark.databricks.delta.retentionDurationCheck.enabled\` is \`false\`.

### Maintained by the table

These cannot be set.

${maintained.map(([key, { doc }]) => `- **${code(key)}**. ${doc}`).join('\n')}

### Not supported

Setting one of these is refused, except to the value shown, which asks for nothing. A table that already holds one keeps it.

${table(['Property', 'Accepted value'], unsupported)}

## Fixed settings

Siltlake always behaves as Spark does with these values. Another value would change results, so it is refused. Any other
\`spark.sql.legacy.*\` key may only be \`false\`.

${table(['Setting', 'Value'], fixed)}
`

const page = await format(text, { ...(await resolveConfig(PAGE)), filepath: PAGE })
if (!process.argv.includes('--check')) writeFileSync(PAGE, page)
else if (readFileSync(PAGE, 'utf8').replaceAll('\r\n', '\n') !== page) {
  console.error('docs/configuration.md is stale. Build, then run: node scripts/config-reference.js')
  process.exitCode = 1
}
