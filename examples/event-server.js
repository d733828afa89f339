// A web server that logs events to a table: node examples/event-server.js <table> [port]
//   curl localhost:8080 -d '{"user": 7, "action": "login"}'
import { createServer } from 'node:http'
import { appender, DeltaError, deltaTable } from 'siltlake'

const [location = 'events', port = '8080'] = process.argv.slice(2)
const MOST_BODY_BYTES = 64 * 1024
const BAD_ROW = ['CONSTRAINT_VIOLATION', 'INVALID_INPUT', 'INVALID_VALUE', 'SCHEMA_MISMATCH']

const table = deltaTable(location, { schema: 'at TIMESTAMP NOT NULL, user BIGINT, action STRING NOT NULL' })
const events = appender(table, { maxDelay: 200, whenFull: 'fail' })

/** Undefined if it is too large. */
async function bodyOf(request) {
  const chunks = []
  let size = 0
  for await (const chunk of request) if ((size += chunk.length) <= MOST_BODY_BYTES) chunks.push(chunk)
  return size <= MOST_BODY_BYTES ? Buffer.concat(chunks).toString() : undefined
}

/** Says 201 only once the event is committed. */
async function answer(request) {
  if (request.method !== 'POST') return [405, { error: 'POST an event as JSON' }]
  try {
    const body = await bodyOf(request)
    if (body === undefined) return [413, { error: 'The event is too large' }]
    const { version } = await events.append({ ...JSON.parse(body), at: new Date() })
    return [201, { version }]
  } catch (error) {
    if (error instanceof SyntaxError || BAD_ROW.includes(error.code)) return [400, { error: error.message }]
    if (error instanceof DeltaError && error.retryable) return [503, { error: 'Try again later' }]
    console.error(error)
    return [500, { error: 'The event may not have been stored' }]
  }
}

const server = createServer((request, response) => {
  void answer(request).then(([status, body]) => {
    // A connection that is kept alive would hold up the shutdown.
    if (!server.listening) response.setHeader('connection', 'close')
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
  })
})
server.listen(Number(port), '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`))

for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => server.close(() => void events.close()))
