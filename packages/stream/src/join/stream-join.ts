import { hashJoin, type Spool } from '@siltlake/compute/internal'
import { type Batch, checkNames, checkOptions, type Row, type StructType } from '@siltlake/core/internal'
import type { StateFile } from '../checkpoint/state-files.ts'
import {
  type BatchOutput,
  defineStream,
  definitionOf,
  invalid,
  type Operator,
  type RunContext,
  type Step,
  type Stream,
} from '../stream.ts'
import { BoundJoin, bySide, OTHER, SIDES, type Sides } from './bound-join.ts'
import { delayOf, EventTime, type TimeRange } from './event-time.ts'
import {
  checkJoinOptions,
  type JoinedRow,
  joinQuery,
  type JoinSide,
  type JoinType,
  keepsUnmatched,
  type JoinStreamsOptions,
} from './options.ts'
import { type BufferState, SideBuffer } from './side-buffer.ts'
import { closing, spooledOutput } from './spools.ts'
import { type Reach, reachIn } from './time-bounds.ts'

/**
 * Joins two streams, whose rows wait for each other in the checkpoint. With watermarks, and bounds on the two event
 * times in `on`, a row is kept only while it can still match; an outer join then gives it if it never did.
 */
export function joinStreams<
  Left = Row,
  Right = Row,
  Type extends JoinType = 'inner',
  Columns extends string | undefined = undefined,
>(
  left: Stream<Left>,
  right: Stream<Right>,
  options: JoinStreamsOptions<NoInfer<Left>, NoInfer<Right>, Type, Columns>,
): Stream<JoinedRow<Left, Right, Type, Columns>>
export function joinStreams(left: Stream<unknown>, right: Stream<unknown>, given: JoinStreamsOptions): Stream<unknown> {
  const inputs = { left: definitionOf(left), right: definitionOf(right) }
  const checked = checkJoinOptions('joinStreams', given, ['inner', 'left', 'right', 'full'], ['watermarks'])
  const options = { ...checked, watermarks: checkWatermarks(checked) }
  if (options.watermarks && SIDES.some((side) => inputs[side].buffers))
    invalid('A join gives its rows too late for another with watermarks; write it to a table, and stream that')
  return defineStream({
    shape: `join(${inputs.left.shape}, ${inputs.right.shape})`,
    query: [
      ...joinQuery(options),
      options.columns,
      ...SIDES.map((side) => [options.watermarks?.[side].column, inputs[side].query]),
    ],
    buffers: true,
    tables: SIDES.flatMap((side) => inputs[side].tables),
    open: (context) =>
      new StreamJoin(
        bySide((side) => inputs[side].open(context)),
        options,
        context,
      ),
  })
}

function checkWatermarks({ watermarks, type = 'inner' }: JoinStreamsOptions): JoinStreamsOptions['watermarks'] {
  if (watermarks === undefined) {
    if (type !== 'inner') invalid(`A ${type} join needs watermarks, to know when a row can no longer match`)
    return undefined
  }
  checkOptions('watermarks', watermarks, SIDES)
  return bySide((side) => {
    if (!watermarks[side]) invalid(`watermarks needs left and right, each with a column and a delay`)
    delayOf(watermarks[side])
    return { ...watermarks[side] }
  })
}

type JoinState = Sides<BufferState & { readonly input: unknown }>

interface JoinPlan extends Sides<unknown> {
  /**
   * The watermarks' delays. They decide which outer rows a batch gives, and the options may differ when it is run
   * again. A batch with no input has none, as it is not given and so must release no rows.
   */
  readonly delays?: Sides<string>
}

/** What one batch works with. */
interface Work {
  readonly join: BoundJoin
  readonly buffers: Sides<SideBuffer>
  readonly reach: Reach
  readonly output: Spool
}

class StreamJoin implements Operator<JoinState, JoinPlan> {
  readonly #inputs: Sides<Operator>
  readonly #options: JoinStreamsOptions
  readonly #context: RunContext

  constructor(inputs: Sides<Operator>, options: JoinStreamsOptions, context: RunContext) {
    this.#inputs = inputs
    this.#options = options
    this.#context = context
  }

  async plan(state: JoinState | undefined): Promise<Step<JoinPlan>> {
    const left = await this.#inputs.left.plan(state?.left.input)
    const right = await this.#inputs.right.plan(state?.right.input)
    const { watermarks } = this.#options
    const inputFiles = left.inputFiles + right.inputFiles
    const delays = watermarks && inputFiles > 0 ? bySide((side) => `${delayOf(watermarks[side])}`) : undefined
    return { plan: { left: left.plan, right: right.plan, delays }, moves: left.moves || right.moves, inputFiles }
  }

  async schemaOf(plan: JoinPlan): Promise<StructType> {
    const { left, right } = this.#inputs
    return this.#bind({ left: await left.schemaOf(plan.left), right: await right.schemaOf(plan.right) }).join.schema
  }

  run(state: JoinState | undefined, plan: JoinPlan, batchId: number): Promise<BatchOutput<JoinState>> {
    return closing(async (own) => {
      const open = async (side: JoinSide): Promise<BatchOutput<unknown>> =>
        own(await this.#inputs[side].run(state?.[side].input, plan[side], batchId))
      const inputs = { left: await open('left'), right: await open('right') }
      const { join, times, reach } = this.#bind(bySide((side) => inputs[side].schema))
      const buffers = bySide((side) => {
        const [{ schema }, outer] = [inputs[side], keepsUnmatched(this.#options, side)]
        const options = { schema, time: times?.[side], outer, files: this.#context.files, batchId }
        return own(new SideBuffer(state?.[side] ?? { segments: [] }, options))
      })
      return spooledOutput(join.schema, async (output) => {
        const work = { join, buffers, reach, output }
        for (const side of SIDES) await buffers[side].receive(inputs[side].batches())
        for (const side of SIDES) await this.#matchFresh(work, side)
        const clocks = bySide((side) => buffers[side].clocks(inputs[side].inSnapshot ? undefined : plan.delays?.[side]))
        const settled = async (side: JoinSide): Promise<JoinState[JoinSide]> => {
          const segments = await settle(work, side, clocks[OTHER[side]].watermark)
          return { input: inputs[side].state, ...clocks[side], segments }
        }
        return {
          state: { left: await settled('left'), right: await settled('right') },
          lateRows: SIDES.reduce((sum, side) => sum + inputs[side].lateRows + buffers[side].lateRows, 0),
          inSnapshot: SIDES.some((side) => inputs[side].inSnapshot),
        }
      })
    })
  }

  filesOf(state: JoinState): StateFile[] {
    return SIDES.flatMap((side) => [...state[side].segments, ...this.#inputs[side].filesOf(state[side].input)])
  }

  #bind(schemas: Sides<StructType>): { join: BoundJoin; times?: Sides<EventTime>; reach: Reach } {
    const { watermarks } = this.#options
    for (const side of SIDES) checkNames(schemas[side])
    const join = new BoundJoin(schemas, this.#options)
    if (!watermarks) return { join, reach: bySide(() => undefined) }
    const times = bySide((side) => new EventTime(watermarks[side], schemas[side]))
    const paths = bySide((side) => [join.aliases[side], ...times[side].path])
    const reach = reachIn(join.on, paths)
    const unbounded = SIDES.filter((side) => reach[side] === undefined)
    const stuck = unbounded.length === 2 ? 'left' : unbounded.find((side) => keepsUnmatched(this.#options, side))
    if (!stuck) return { join, times, reach }
    const [own, other] = [stuck, OTHER[stuck]].map((side) => paths[side].join('.'))
    const amount = typeof watermarks[stuck].delay === 'string' ? 'INTERVAL 1 HOUR (days at most, not months)' : '100'
    return invalid(
      `The ${stuck} rows could match for ever; on needs a bound such as AND ${other} <= ${own} + ${amount}`,
    )
  }

  /** Matches a side's fresh rows with the other's earlier ones. Fresh meets fresh once, on the left's turn. */
  async #matchFresh({ join, buffers, reach, output }: Work, side: JoinSide): Promise<void> {
    const [own, other] = [buffers[side], buffers[OTHER[side]]]
    const [ahead, behind, fresh] = [reach[side], reach[OTHER[side]], own.freshTimes]
    const near = ({ least, most }: TimeRange): boolean =>
      fresh !== undefined &&
      (ahead === undefined || least <= fresh.most + ahead) &&
      (behind === undefined || fresh.least <= most + behind)
    async function* probe(): AsyncGenerator<Batch> {
      yield* other.earlier(near)
      if (side === 'left') yield* other.fresh.batches()
    }
    const matching = join.matching(side, own.fresh, other.fresh.schema)
    const { signal } = this.#context
    for await (const found of hashJoin({ ...matching, probe: probe(), wantsUnmatched: false, signal })) {
      if (!('pairs' in found)) continue
      own.markMatched(found.pairs.build, found.pairs.buildRows)
      other.markMatched(found.pairs.probe, found.pairs.probeRows)
      await output.add(join.matched(side, found.pairs))
    }
  }
}

/** The other side gives no more rows before its watermark, so a row that reaches no further than that has expired. */
function settle(
  { join, buffers, reach, output }: Work,
  side: JoinSide,
  otherWatermark: string | undefined,
): ReturnType<SideBuffer['settle']> {
  const ahead = reach[side]
  const expiry =
    ahead === undefined
      ? undefined
      : { limit: otherWatermark === undefined ? undefined : BigInt(otherWatermark) - ahead }
  return buffers[side].settle(expiry, (rows) => output.add(join.unmatched(side, rows)))
}
