import { formatSize } from '@siltlake/config/internal'
import { checkOptions, hasCode, type OperationOptions, throwIfAborted } from '@siltlake/core/internal'
import { listLog, resolveTable, type TableHandle, type TableRef, type TableSnapshot } from '@siltlake/log/internal'
import { planVacuum } from '@siltlake/vacuum/internal'
import { checkCheckpoints, checkHint } from './check-checkpoints.ts'
import { checkChecksums } from './check-checksums.ts'
import { checkCommits, checkLength, findGaps } from './check-commits.ts'
import { checkFiles } from './check-files.ts'
import { amount, orFault, silt } from './findings.ts'
import type { DoctorReport, Finding, Severity, TableSummary } from './report.ts'
import { Survey } from './survey.ts'

const SEVERITIES: readonly Severity[] = ['damage', 'warning', 'info']

/**
 * Checks a table for damage and for upkeep that is due, and changes nothing. A table that is too damaged to open gets a
 * report too: it fails only if there is no table, or the store does not answer.
 */
export async function doctor(table: TableRef, options: OperationOptions = {}): Promise<DoctorReport> {
  checkOptions('doctor', options, [])
  throwIfAborted(options.signal)
  const handle = resolveTable(table)
  const entries = await listLog(handle.root, { signal: options.signal })
  if (entries.length === 0) throw await handle.notFound(options.signal)
  const version = entries.findLast(({ kind }) => kind === 'commit' || kind === 'checkpoint')?.version

  const { base, findings } = await checkCheckpoints(handle, entries, options)
  findings.push(...(await findGaps(handle, entries, base, options)))
  findings.push(...(await checkCommits(handle, entries, base, options)))
  findings.push(...(await checkHint(handle, entries, options)))

  let summary: TableSummary | undefined
  const fault = await orFault(async () => {
    if (version === undefined) return
    // By number, so that nothing that the handle remembers hides what the store holds now.
    const snapshot = await handle.at(version, options.signal)
    const survey = new Survey(snapshot, await snapshot.countFiles(options.signal))
    findings.push(...(await checkFiles(snapshot, survey, options)))
    summary = survey.summary()
    findings.push(...(await checkChecksums(snapshot, entries, options)))
    // Upkeep of a damaged table may fail, or delete what a repair needs.
    if (!findings.some(isDamage))
      findings.push(...checkLength(snapshot, base), ...survey.findings(), ...(await checkUnused(snapshot, options)))
  })
  if (fault instanceof Error) findings.push(unopened(handle, fault, findings.some(isDamage)))
  findings.sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity))
  return { location: handle.location, version, damaged: findings.some(isDamage), findings, summary }
}

function isDamage({ severity }: Finding): boolean {
  return severity === 'damage'
}

function unopened({ location }: TableHandle, fault: Error, explained: boolean): Finding {
  if (hasCode(fault, 'UNSUPPORTED_FEATURE') || hasCode(fault, 'UNSUPPORTED_TYPE')) {
    const advice = 'Check the data files with an engine that supports the table'
    const message = `Only the log was checked. ${fault.message}`
    return { code: 'NOT_CHECKED', severity: 'warning', message, facts: {}, advice }
  }
  return {
    code: 'UNREADABLE_TABLE',
    severity: 'damage',
    // The cause of a version that cannot be built is one of the other findings.
    message: explained ? `${location} cannot be opened, so its data files were not checked` : fault.message,
    facts: {},
    advice: explained ? 'Mend the log, then check again' : 'Put _delta_log back from a backup',
  }
}

async function checkUnused({ table, location }: TableSnapshot, options: OperationOptions): Promise<Finding[]> {
  const plan = await orFault(() => planVacuum(table, options))
  if (plan instanceof Error) {
    const message = `What VACUUM would free is not known. ${plan.message}`
    return [
      {
        code: 'NOT_CHECKED',
        severity: 'info',
        message,
        facts: {},
        advice: 'VACUUM would fail in the same way until that is mended',
      },
    ]
  }
  const { files, bytes } = plan
  if (files.length === 0) return []
  return [
    {
      code: 'UNUSED_FILES',
      severity: 'info',
      message: `VACUUM would free ${formatSize(bytes)} in ${amount(files.length, 'file')}`,
      facts: { count: files.length, bytes },
      command: silt('vacuum', location),
    },
  ]
}
