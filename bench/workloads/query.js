import { queryWorkload } from '../inputs/queries.js'

export default queryWorkload(
  'a grouped sum over events in SQL',
  (events) =>
    `SELECT count(*) AS n, CAST(round(sum(amount) * 100) AS BIGINT) AS cents FROM ${events} GROUP BY country ORDER BY country`,
)
