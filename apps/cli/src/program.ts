import { readFileSync } from 'node:fs'
import { Command, CommanderError, Option } from 'commander'
import { COMMANDS } from './commands/index.ts'
import type { CommandDefinition, CommonFlags } from './context.ts'
import { FORMATS, keyValue } from './flags.ts'
import { UsageError, withFlagNames } from './output/messages.ts'
import type { Terminal } from './output/terminal.ts'

const EXAMPLES = [
  'silt demo',
  'silt write ./orders orders.csv --partition-by country',
  `silt read ./orders --where "country = 'NZ'" --format jsonl`,
  'silt write --help',
]

/** Runs one command line. Wrong usage is a `UsageError`. */
export async function runProgram(args: readonly string[], terminal: Terminal): Promise<void> {
  let help = ''
  const program = new Command('silt')
    .description('Delta Lake tables from the command line')
    // Leaves a --version that follows a command's name to that command.
    .enablePositionalOptions()
    .version(ownVersion(), '-V, --version', "print silt's version")
    .exitOverride()
    .configureOutput({ writeOut: (text) => (help += text), writeErr: () => {} })
  addCommon(program, EXAMPLES)

  for (const [name, { summary, load }] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(summary)
    if (args.includes(name)) attach(command, (await load()).default, terminal)
  }

  try {
    await program.parseAsync(args.includes('sql') ? args.map(keepComment) : args, { from: 'user' })
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error
    if (error.exitCode !== 0) throw usageError(error, program.args[0])
    await terminal.write(help)
  }
}

/** SQL that starts with a comment would be taken for a flag. */
function keepComment(arg: string): string {
  return /^--[^=]*\s/.test(arg) ? ` ${arg}` : arg
}

function attach(command: Command, definition: CommandDefinition, terminal: Terminal): void {
  definition.declare(command)
  addCommon(command, definition.examples)
  command.action(async () => {
    const [before, after] = [command.parent?.opts<CommonFlags>(), command.opts<CommonFlags>()]
    const flags = { ...before, ...after, conf: [...(before?.conf ?? []), ...(after.conf ?? [])] }
    const { createContext } = await import('./context.ts')
    try {
      await definition.run(
        await createContext(flags, terminal, definition.startsSessions ? undefined : command.args),
        command.processedArgs,
        flags,
      )
    } catch (error) {
      throw withFlagNames(error, command.options)
    }
  })
}

function addCommon(command: Command, examples: readonly string[]): void {
  command
    .optionsGroup('Common options:')
    .addOption(new Option('--format <format>', 'how to print results; table by default').choices(FORMATS))
    .option('--escape-formulas', "with csv, put ' before text that a spreadsheet would run")
    .option('--conf <key=value>', 'a setting (repeatable)', keyValue)
    .option('--properties-file <file>', 'settings in the syntax of spark-defaults.conf')
    .option(
      '--workspace <folder>',
      'the catalog, managed tables and settings; else $SILT_WORKSPACE or ./silt-warehouse',
    )
    .helpOption('-h, --help', 'print this help')
    .addHelpText('after', `\nExamples:\n${examples.map((example) => `  ${example}`).join('\n')}`)
}

function usageError({ code, message }: CommanderError, command: string | undefined): UsageError {
  if (code === 'commander.help') return new UsageError(`Name a command: ${Object.keys(COMMANDS).join(', ')}`)
  // What follows a Spark Connect address may be a token.
  const cause = message
    .replace(/(sc:\/\/[^;]*);.*'/s, "$1'")
    .replace(/^error: (.)/, (_, first: string) => first.toUpperCase())
  const known = command !== undefined && Object.hasOwn(COMMANDS, command)
  return new UsageError(cause.replace(/\n\((Did you mean.*)\)$/, '. $1'), known ? command : undefined)
}

/** The format that a command line asks for, found without parsing it, so that wrong usage is reported in it too. */
export function formatIn(args: readonly string[]): string | undefined {
  const at = args.findLastIndex((arg) => arg === '--format' || arg.startsWith('--format='))
  return at < 0 ? undefined : (args[at].split('=')[1] ?? args[at + 1])
}

function ownVersion(): string {
  return (JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8')) as { version: string }).version
}
