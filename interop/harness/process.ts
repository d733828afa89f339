// The one Python process that serves both peers. It starts with the first call, and ends when this process does.
import { spawn } from 'node:child_process'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'

type Call = (name: string, args: object) => Promise<any>

let started: Call | undefined

/** Runs a function of peers.py. */
export function call<Result = void>(name: string, args: object = {}): Promise<Result> {
  return (started ??= start())(name, args)
}

function start(): Call {
  const peers = process.env.SILTLAKE_PEERS
  if (!peers) throw new Error('Start these tests with interop/run, which installs the peers')
  const python = join(peers, 'venv/bin/python')
  const child = spawn(python, [fileURLToPath(new URL('peers.py', import.meta.url)), join(peers, 'mvn/jars')], {
    env: { ...process.env, TZ: 'UTC', SPARK_LOCAL_IP: '127.0.0.1', SPARK_HOME: undefined, PYSPARK_PYTHON: python },
  })
  let log = ''
  const note = (text: unknown) => (log = (log + String(text)).slice(-4000))
  child.stderr.on('data', note)
  child.stdin.on('error', note)
  child.on('error', note)
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]()

  return async (name, args) => {
    child.stdin.write(`${JSON.stringify({ call: name, args })}\n`)
    const reply = await replies.next()
    if (reply.done) throw new Error(`The peers' process has ended:\n${log}`)
    const { result, error } = JSON.parse(reply.value)
    if (error) throw new Error(`${error}\nin ${name} ${JSON.stringify(args).slice(0, 500)}`)
    return result
  }
}
