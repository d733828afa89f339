// A text is first split into cells, and then each column of cells is converted. A cell is two addresses, its start and
// its end, and the cells of a row follow each other. A start of 0 is a null, and a quote before the start shows that the
// cell had quotes. The text ends with a line end, and at least 32 bytes that may be read follow it.
export { splitCsv } from './csv'
export { splitJson } from './json'
export { mostScale, mostWholeDigits, toNumbers } from './numbers'
export { countLines, isAscii, toBooleans, toStrings, toValidity } from './text'
export { toTimes } from './times'
