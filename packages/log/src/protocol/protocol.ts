import { DeltaError, didYouMean, quote } from '@siltlake/core/internal'
import type { Protocol } from '../actions/actions.ts'
import { type Feature, FEATURES, findFeature } from './features.ts'

const NAMED_READER = 3
const NAMED_WRITER = 7
const CATALOG_FEATURES = /^(catalogManaged|catalogOwned|coordinatedCommits)/i

/** What a new table starts from, as in Spark. */
export const BASE_PROTOCOL: Protocol = { kind: 'protocol', minReaderVersion: 1, minWriterVersion: 2 }

/** The table's features as its protocol spells them, with those that a legacy version implies. */
export function featuresOf({
  minReaderVersion,
  minWriterVersion,
  readerFeatures = [],
  writerFeatures = [],
}: Protocol): string[] {
  const implied = FEATURES.filter(({ reader, legacyWriter = Infinity }) =>
    reader
      ? legacyWriter < Infinity && minReaderVersion === 2
      : minWriterVersion >= legacyWriter && minWriterVersion < NAMED_WRITER,
  )
  return [...new Set([...implied.map(({ name }) => name), ...writerFeatures, ...readerFeatures])]
}

export function supports(protocol: Protocol, name: string): boolean {
  return featuresOf(protocol).some((listed) => findFeature(listed)?.name === name)
}

/** The feature or version that keeps Siltlake from reading, if there is one. */
function unsupportedForReading({ minReaderVersion, readerFeatures = [] }: Protocol): string | undefined {
  const unknown = readerFeatures.filter((name) => !findFeature(name))
  return unknown.length > 0
    ? unknown.join(', ')
    : minReaderVersion > NAMED_READER
      ? `reader version ${minReaderVersion}`
      : undefined
}

export function unsupportedForWriting(protocol: Protocol): string | undefined {
  const { minWriterVersion, writerFeatures = [] } = protocol
  const unknown = writerFeatures.filter((name) => !findFeature(name))
  if (unknown.length > 0) return unknown.join(', ')
  return minWriterVersion > NAMED_WRITER ? `writer version ${minWriterVersion}` : unsupportedForReading(protocol)
}

export function checkReadable(protocol: Protocol, table: string): void {
  refuse('read', unsupportedForReading(protocol), table)
}

export function checkWritable(protocol: Protocol, table: string): void {
  refuse('write', unsupportedForWriting(protocol), table)
}

function refuse(verb: string, feature: string | undefined, table: string): void {
  if (feature === undefined) return
  const managed = feature.split(', ').some((name) => CATALOG_FEATURES.test(name))
  const reason = managed
    ? 'its commits go through a catalog; use an engine that talks to that catalog'
    : 'Siltlake does not support that'
  throw new DeltaError('UNSUPPORTED_FEATURE', `Cannot ${verb} ${table}: it needs ${feature}, and ${reason}`, {
    table,
    feature,
  })
}

/**
 * The lowest protocol that has all of this one's features and the named ones. Returns `protocol` if it does.
 * With `exact`, it takes no legacy version that would imply other features too, as when Spark alters a table.
 */
export function withFeatures(protocol: Protocol, names: readonly string[], { exact = false } = {}): Protocol {
  const wanted = names.flatMap((name) => [...(requireFeature(name).requires ?? []), name])
  const missing = wanted.filter((name) => !supports(protocol, requireFeature(name).name))
  if (missing.length === 0) return protocol
  const features = missing.map(requireFeature)
  const spelt = missing.map(
    (name, index) => (/-preview$/i.test(name) ? features[index].preview : features[index].name) as string,
  )
  const named = namedProtocol([...featuresOf(protocol), ...spelt], protocol.minReaderVersion)
  if (protocol.minWriterVersion >= NAMED_WRITER || features.some(({ legacyWriter }) => legacyWriter === undefined)) {
    return named
  }
  const legacy: Protocol = {
    kind: 'protocol',
    minReaderVersion: Math.max(protocol.minReaderVersion, features.some(({ reader }) => reader) ? 2 : 1),
    minWriterVersion: Math.max(protocol.minWriterVersion, ...features.map(({ legacyWriter = 0 }) => legacyWriter)),
  }
  return exact && featuresOf(legacy).length > featuresOf(named).length ? named : legacy
}

/** Raises the versions, as `delta.minReaderVersion` and `delta.minWriterVersion` ask. They are never lowered. */
export function withVersions(protocol: Protocol, reader: number, writer: number): Protocol {
  const minReaderVersion = Math.max(protocol.minReaderVersion, reader)
  const minWriterVersion = Math.max(protocol.minWriterVersion, writer)
  if (minReaderVersion === protocol.minReaderVersion && minWriterVersion === protocol.minWriterVersion) return protocol
  if (minReaderVersion >= NAMED_READER || minWriterVersion >= NAMED_WRITER) {
    return namedProtocol(
      [...featuresOf(protocol), ...(minReaderVersion === 2 ? ['columnMapping'] : [])],
      minReaderVersion,
    )
  }
  // Reader version 2 means column mapping, which writers must then support too.
  return {
    kind: 'protocol',
    minReaderVersion,
    minWriterVersion: Math.max(minWriterVersion, minReaderVersion === 2 ? 5 : 1),
  }
}

/** A protocol that lists its features, with the lowest reader version that they allow. */
export function namedProtocol(names: readonly string[], leastReader = 1): Protocol {
  const writerFeatures = [...new Set(names)]
  const forReaders = writerFeatures.filter((name) => findFeature(name)?.reader)
  const minReaderVersion = Math.max(
    leastReader,
    ...forReaders.map((name) => (findFeature(name)?.legacyWriter ? 2 : NAMED_READER)),
  )
  const readerFeatures = minReaderVersion >= NAMED_READER ? forReaders : undefined
  return { kind: 'protocol', minReaderVersion, minWriterVersion: NAMED_WRITER, readerFeatures, writerFeatures }
}

function requireFeature(name: string): Feature {
  const feature = findFeature(name)
  if (feature) return feature
  const hint = didYouMean(
    name,
    FEATURES.map((known) => known.name),
  )
  throw new DeltaError('UNSUPPORTED_FEATURE', `Siltlake does not support the table feature ${quote(name)}.${hint}`, {
    feature: name,
  })
}
