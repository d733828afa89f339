import { queryWorkload } from '../inputs/queries.js'

export default queryWorkload(
  'events joined to itself in SQL',
  (events) =>
    `SELECT count(*) AS n, CAST(sum(b.user_id) AS BIGINT) AS total FROM ${events} a JOIN ${events} b ON a.user_id = b.id WHERE a.ok`,
)
