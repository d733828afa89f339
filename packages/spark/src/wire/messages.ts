// The part of the Spark Connect protocol (package spark.connect) that this client speaks.
import { bool, bytes, count, double, float, int32, int64, message, string } from './codec.ts'

const Empty = message({})
const Pair = message({ key: [1, string], value: [2, string] })

/** The types inside a type are encoded ones. */
export const Type = message({
  void: [1, Empty],
  binary: [2, Empty],
  boolean: [3, Empty],
  byte: [4, Empty],
  short: [5, Empty],
  integer: [6, Empty],
  long: [7, Empty],
  float: [8, Empty],
  double: [9, Empty],
  decimal: [10, message({ scale: [1, int32], precision: [2, int32] })],
  string: [11, Empty],
  date: [14, Empty],
  timestamp: [15, Empty],
  timestamp_ntz: [16, Empty],
  array: [20, message({ element: [1, bytes], nullable: [2, bool] })],
  struct: [
    21,
    message({ fields: [1, message({ name: [1, string], type: [2, bytes], nullable: [3, bool] }), 'repeated'] }),
  ],
  map: [22, message({ key: [1, bytes], value: [2, bytes], nullable: [3, bool] })],
  variant: [25, Empty],
})

export const Literal = message({
  null: [1, Type],
  binary: [2, bytes],
  boolean: [3, bool],
  byte: [4, int32],
  short: [5, int32],
  integer: [6, int32],
  long: [7, int64],
  float: [10, float],
  double: [11, double],
  decimal: [12, message({ value: [1, string], precision: [2, int32], scale: [3, int32] })],
  string: [13, string],
  date: [16, int32],
  timestamp: [17, int64],
  timestamp_ntz: [18, int64],
})

/** The arguments of a call are encoded expressions. */
export const Expression = message({
  literal: [1, Literal],
  call: [3, message({ name: [1, string], args: [2, bytes, 'repeated'] })],
})

export const Sql = message({
  query: [1, string],
  named: [4, message({ key: [1, string], value: [2, Expression] }), 'repeated'],
  positional: [5, Expression, 'repeated'],
})

const Range = message({ range: [15, message({ end: [2, count], step: [3, count] })] })
const Alias = message({ alias: [16, message({ input: [1, Range], name: [2, string] })] })

export const Relation = message({
  sql: [10, Sql],
  local: [11, message({ data: [1, bytes] })],
  withRelations: [41, message({ root: [1, message({ sql: [10, Sql] })], references: [2, Alias, 'repeated'] })],
})

/** `root` is an encoded relation, since one that the server made goes back as it came. */
export const Plan = message({
  root: [1, bytes],
  command: [
    2,
    message({
      createView: [3, message({ input: [1, Relation], name: [2, string], replace: [4, bool] })],
      sql: [5, message({ input: [6, Relation] })],
    }),
  ],
})

export const ArrowChunk = message({
  rowCount: [1, count],
  data: [2, bytes],
  startOffset: [3, count],
  chunkIndex: [4, count],
  chunkCount: [5, count],
})

const Stage = message({ tasks: [2, count], completedTasks: [3, count], bytesRead: [4, count] })

export const ExecuteResponse = message({
  arrow: [2, ArrowChunk],
  sqlResult: [5, message({ relation: [1, bytes] })],
  responseId: [13, string],
  complete: [14, Empty],
  serverSessionId: [15, string],
  progress: [18, message({ stages: [1, Stage, 'repeated'] })],
})

const SESSION = { sessionId: [1, string], user: [2, message({ id: [1, string] })] } as const
const Keys = message({ keys: [1, string, 'repeated'] })

export const INTERRUPT_BY_ID = 3

/** The methods of SparkConnectService. */
export const METHODS = {
  ExecutePlan: {
    request: message({
      ...SESSION,
      plan: [3, Plan],
      clientType: [4, string],
      options: [
        5,
        message({
          reattach: [1, message({ reattachable: [1, bool] })],
          chunking: [2, message({ allowed: [1, bool], preferredSize: [2, count] })],
        }),
        'repeated',
      ],
      operationId: [6, string],
      serverSessionId: [8, string],
    }),
    response: ExecuteResponse,
  },
  ReattachExecute: {
    request: message({
      ...SESSION,
      operationId: [3, string],
      clientType: [4, string],
      lastResponseId: [5, string],
      serverSessionId: [6, string],
    }),
    response: ExecuteResponse,
  },
  ReleaseExecute: {
    request: message({
      ...SESSION,
      operationId: [3, string],
      clientType: [4, string],
      all: [5, Empty],
      serverSessionId: [7, string],
    }),
    response: Empty,
  },
  Interrupt: {
    request: message({
      ...SESSION,
      clientType: [3, string],
      type: [4, int32],
      operationId: [6, string],
      serverSessionId: [7, string],
    }),
    response: message({ interruptedIds: [2, string, 'repeated'] }),
  },
  Config: {
    request: message({
      ...SESSION,
      operation: [
        3,
        message({ set: [1, message({ pairs: [1, Pair, 'repeated'] })], get: [4, Keys], unset: [6, Keys] }),
      ],
      clientType: [4, string],
      serverSessionId: [8, string],
    }),
    response: message({
      pairs: [2, Pair, 'repeated'],
      warnings: [3, string, 'repeated'],
      serverSessionId: [4, string],
    }),
  },
  ReleaseSession: { request: message({ ...SESSION, clientType: [3, string] }), response: Empty },
}

/** google.rpc.Status and google.rpc.ErrorInfo, which carry the facts of an error. */
export const Status = message({ details: [3, message({ typeUrl: [1, string], value: [2, bytes] }), 'repeated'] })
export const ErrorInfo = message({ reason: [1, string], metadata: [3, Pair, 'repeated'] })
