/**
 * A table's health, as findings in plain data.
 * @module @siltlake/doctor
 */
export { doctor } from './doctor.ts'
export type {
  ClusteringSummary,
  DoctorReport,
  Finding,
  FindingCode,
  FindingFacts,
  Severity,
  SizeBucket,
  TableSummary,
} from './report.ts'
