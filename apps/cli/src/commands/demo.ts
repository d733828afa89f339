import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { hasCode, throwIfAborted, types } from '@siltlake/core/internal'
import type { CommandDefinition, Context } from '../context.ts'
import { sampleFiles } from '../demo/sample.ts'
import { type Step, TOUR } from '../demo/tour.ts'
import { formatError } from '../output/messages.ts'
import { printRecords } from '../output/records.ts'
import { PLAIN } from '../output/style.ts'
import { runProgram } from '../program.ts'

const SHOWN = { topic: types.string, command: types.string, output: types.string }

export default {
  examples: ['silt demo'],

  declare: () => {},

  async run(context) {
    const [home, folder] = [process.cwd(), await mkdtemp(join(tmpdir(), 'silt-demo-'))]
    try {
      // The commands are then run exactly as they are printed, with short relative paths.
      process.chdir(folder)
      for (const [name, text] of Object.entries(sampleFiles())) await writeFile(name, text)
      await (context.format === 'table' ? narrate(context) : printRecords(context, SHOWN, transcript(context)))
    } finally {
      process.chdir(home)
      await rm(folder, { recursive: true, force: true })
    }
  },
} satisfies CommandDefinition

async function narrate(context: Context): Promise<void> {
  const { terminal } = context
  const { bold, dim, accent } = terminal.style
  await terminal.write(
    `${bold('Siltlake')}: Delta Lake for TypeScript. These commands are running now, in a scratch folder.\n`,
  )
  for (const [index, { topic, steps }] of TOUR.entries()) {
    await terminal.write(`\n${bold(`${index + 1}. ${topic}`)}\n`)
    for (const step of steps) {
      const output = await perform(context, step)
      const lines = `${dim('args' in step ? '$' : 'js>')} ${accent(commandOf(step))}\n${output}`
      await terminal.write(`\n${lines.replace(/^(?=.)/gm, '   ')}`)
    }
  }
  await terminal.write(
    `\nNow try a file of your own: ${accent('silt write ./table data.csv')}, or see ${accent('silt --help')}\n`,
  )
}

async function* transcript(context: Context): AsyncGenerator<object> {
  for (const { topic, steps } of TOUR) {
    for (const step of steps) yield { topic, command: commandOf(step), output: await perform(context, step) }
  }
}

function commandOf(step: Step): string {
  if ('code' in step) return step.code
  return ['silt', ...step.args.map((arg) => (/^[\w.,=/-]+$/.test(arg) ? arg : `"${arg}"`))].join(' ')
}

/** What a step prints. Only the refusal that it is there to show is caught. */
async function perform(context: Context, step: Step): Promise<string> {
  const { terminal, format } = context
  throwIfAborted(terminal.signal)
  if ('code' in step) return step.run(context).then(() => '')
  let output = ''
  try {
    await runProgram(step.args, {
      ...terminal,
      style: format === 'table' ? terminal.style : PLAIN,
      write: (data) => Promise.resolve(void (output += Buffer.from(data).toString())),
    })
  } catch (error) {
    if (!step.refusal || !hasCode(error, step.refusal)) throw error
    output += formatError(error, false)
  }
  return output
}
