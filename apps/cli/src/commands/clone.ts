import { clone } from '@siltlake/clone'
import type { CommandDefinition } from '../context.ts'
import { addTimeTravel, keyValue, type Pair, type VersionFlags } from '../flags.ts'
import { DRY_RUN_HELP, type DryRunFlags, printPlanned } from '../output/plans.ts'

interface Flags extends VersionFlags, DryRunFlags {
  readonly shallow?: boolean
  readonly replace?: boolean
  readonly property?: readonly Pair[]
}

export default {
  examples: ['silt clone ./orders /backup/orders --replace', 'silt clone ./orders ./trial --shallow --version 12'],

  declare(command) {
    command
      .argument('<source>', 'the table to clone')
      .argument('<target>', "the clone's path or URL")
      .option('--shallow', "point at the source's files instead of copying them")
      .option('--replace', 'make an existing table equal to the source, copying only what it lacks')
    addTimeTravel(command)
      .option('--property <key=value>', "a property to set on top of the source's (repeatable)", keyValue)
      .option('--dry-run', DRY_RUN_HELP)
  },

  async run(context, [source, target], flags) {
    const { shallow, replace, version, timestamp, property, dryRun } = flags
    const properties = property && Object.fromEntries(property)
    const options = { shallow, replace, version, timestamp, properties, dryRun, ...context.operation }
    await printPlanned(context, await clone(context.table(source), context.table(target), options), flags)
  },
} satisfies CommandDefinition<[string, string], Flags>
