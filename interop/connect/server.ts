// A real Spark Connect server: a driver, and two executors in processes of their own.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { type AddressInfo, createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'

export interface ConnectServer {
  readonly url: string
  stop(): Promise<void>
}

const QUICK_JVM =
  '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=256m -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote'

const SETTINGS = {
  'spark.sql.extensions': 'io.delta.sql.DeltaSparkSessionExtension',
  'spark.sql.catalog.spark_catalog': 'org.apache.spark.sql.delta.catalog.DeltaCatalog',
  'spark.driver.host': '127.0.0.1',
  'spark.driver.bindAddress': '127.0.0.1',
  'spark.connect.grpc.binding.address': '127.0.0.1',
  'spark.driver.memory': '2g',
  'spark.ui.enabled': 'false',
  // Not the client's zone, which has to win.
  'spark.sql.session.timeZone': 'Asia/Kathmandu',
  // Results must be fetched in several calls, and large batches in chunks.
  'spark.connect.execute.reattachable.senderMaxStreamSize': '1m',
  // The rest make small tables quick.
  'spark.sql.adaptive.enabled': 'false',
  'spark.sql.codegen.wholeStage': 'false',
  'spark.sql.codegen.factoryMode': 'NO_CODEGEN',
  'spark.sql.artifact.isolation.enabled': 'false',
  'spark.broadcast.compress': 'false',
  'spark.shuffle.compress': 'false',
  'spark.locality.wait': '0',
  'spark.sql.shuffle.partitions': '1',
  'spark.databricks.delta.snapshotPartitions': '1',
  'spark.sql.sources.parallelPartitionDiscovery.parallelism': '1',
  'spark.driver.extraJavaOptions': `${QUICK_JVM} -Xms2g`,
  'spark.executor.extraJavaOptions': `${QUICK_JVM} -Xms1g`,
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}

export async function startServer(): Promise<ConnectServer> {
  const peers = process.env.SILTLAKE_PEERS
  if (!peers) throw new Error('Start these tests with interop/connect/run, which installs the peers')
  const python = readdirSync(join(peers, 'venv/lib')).find((name) => name.startsWith('python')) as string
  const home = join(peers, 'venv/lib', python, 'site-packages/pyspark')
  // The other jars that Maven brings would shadow Spark's own.
  const jars = readdirSync(join(peers, 'mvn/jars'))
    .filter((name) => /^(?:delta|unitycatalog)-/.test(name))
    .map((name) => join(peers, 'mvn/jars', name))
    .join(delimiter)
  const folder = mkdtempSync(join(tmpdir(), 'siltlake-connect-'))
  const port = await freePort()
  const settings = {
    ...SETTINGS,
    'spark.driver.extraClassPath': jars,
    'spark.executor.extraClassPath': jars,
    'spark.connect.grpc.binding.port': port,
    'spark.local.dir': folder,
  }
  const child = spawn(
    join(home, 'bin/spark-submit'),
    [
      '--class',
      'org.apache.spark.sql.connect.service.SparkConnectServer',
      '--master',
      'local-cluster[2,1,1024]',
      ...Object.entries(settings).flatMap(([key, value]) => ['--conf', `${key}=${value}`]),
      'spark-internal',
    ],
    {
      cwd: folder,
      stdio: ['ignore', 'ignore', 'pipe'],
      env: {
        ...process.env,
        TZ: 'UTC',
        SPARK_HOME: home,
        SPARK_SCALA_VERSION: '2.13',
        SPARK_LOCAL_IP: '127.0.0.1',
        SPARK_LOCAL_HOSTNAME: 'localhost',
      },
    },
  )
  const kill = () => child.kill()
  process.once('exit', kill)
  const ended = once(child, 'exit')
  let log = ''
  await new Promise<void>((resolve, reject) => {
    child.stderr.on('data', (text) => {
      log += String(text)
      if (log.includes('Spark Connect server started')) resolve()
      log = log.slice(-4000)
    })
    ended.then(() => reject(new Error(`Spark has ended:\n${log}`)), reject)
  })
  return {
    url: `sc://127.0.0.1:${port}`,
    async stop() {
      kill()
      await ended
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 })
    },
  }
}
