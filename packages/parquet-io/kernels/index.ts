// The hot loops, in AssemblyScript. They allocate nothing and trust no byte of a file: each checks its input against the
// end it is given, and reports failure. They copy in whole words, so they may read and write up to SLACK bytes past the
// end of a buffer (see src/kernels/workspace.ts). Addresses below 64 KiB hold the compressors' hash table.
export { plainBytes, dictionaryEnds, gatherBytes, lengthsToEnds, prefixedEnds, joinPrefixed } from './byte-arrays'
export { decodeDeltas } from './deltas'
export { numberBytes, numberWords } from './distinct'
export { byteArraysSize, byteArraysWithin, putByteArrays, putHybrid, widenLevels } from './encode'
export { byteExtremes, numberExtremes } from './extremes'
export { gather, joinStreams, spread, spreadEnds } from './fixed'
export { decodeIndices, decodeLevels, unpackBits } from './hybrid'
export { countAtLeast, levelsToOffsets, levelsToValidity } from './levels'
export { lz4Compress, lz4Decompress } from './lz4'
export { snappyCompress, snappyDecompress } from './snappy'
export { int96ToMicros, millisToMicros, nanosToMicros } from './timestamps'
