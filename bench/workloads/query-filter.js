import { queryWorkload } from '../inputs/queries.js'

export default queryWorkload(
  'a filter on id that keeps a fifth of events, in SQL',
  (events, rows) =>
    `SELECT count(*) AS n, CAST(sum(length(url)) AS BIGINT) AS characters FROM ${events}
    WHERE id >= ${Math.round(rows * 0.35)} AND id < ${Math.round(rows * 0.55)}`,
)
