import { doctor, type Finding, type FindingCode } from '@siltlake/doctor'
import type { Caller } from './caller.ts'
import type { Health } from './shapes.ts'

/** The messages of these hold only numbers and column names. Any other may name a file. */
const UPKEEP: readonly FindingCode[] = ['DELETED_ROWS', 'LONG_LOG', 'POOR_CLUSTERING', 'SMALL_FILES', 'UNUSED_FILES']

/** It counts rows and reads the whole history, so it takes SELECT. */
export async function checkHealth({ gate, operation, isAdmin }: Caller, name: readonly string[]): Promise<Health> {
  const { location: _, ...report } = await doctor(await gate.table(name, 'read'), operation)
  return isAdmin ? report : { ...report, findings: report.findings.map(withoutPlaces) }
}

function withoutPlaces({ code, severity, message, facts: all }: Finding): Finding {
  const { paths: _, ...facts } = all
  if (UPKEEP.includes(code)) return { code, severity, message, facts }
  const words = code[0] + code.slice(1).toLowerCase().replaceAll('_', ' ')
  return { code, severity, message: words, facts, advice: 'An admin is told more, and how to mend it' }
}
