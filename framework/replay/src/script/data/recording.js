// The recording, as the crate `vklab-recording` writes it. That crate describes each field.

/**
 * @typedef {"bool" | "u8" | "i8" | "u16" | "i16" | "f16" | "u32" | "i32" | "f32" | "u64" | "i64" | "f64"} Type
 * @typedef {[number, number, number]} Triple
 * @typedef {{dispatch: number, workgroup: Triple, groups: Triple, workgroup_size: Triple, wave_size: number,
 *   is_reversed: boolean, banks: number, sector_bytes: number}} Launch
 * @typedef {{name: string, text: string | null}} SourceFile
 * @typedef {{file: number, number: number | null}} Line
 * @typedef {{function: string, caller: number | null, line: number | null}} Call
 * @typedef {{name: string, kind: "local" | "parameter" | "global" | "built-in", call: number | null,
 *   line: number | null, scalars: {path: string, ty: Type}[]}} Variable
 * @typedef {{name: string, space: "shared" | "buffer" | "uniform", size: number, region: number,
 *   dimensions: {length: number, stride: number}[], is_zeroed: boolean}} Memory
 * @typedef {{memory: number, kind: "load" | "store" | "atomic", name: string[], index_types: Type[],
 *   parts: {offset: number, ty: Type}[]}} Site
 * @typedef {{row: number, high?: number, undefined?: string}} Values
 * @typedef {{variable: number, scalar: number, lanes?: string, values: Values}} Write
 * @typedef {{lanes: string, built_ins: Write[], steps_left_out: number, has_ended: boolean}} Wave
 * @typedef {{lanes: string, passes: number}} BankGroup
 * @typedef {{offset: number, span: number, sectors?: number, bytes?: number, groups?: BankGroup[]}} MemoryRequest
 * @typedef {{site: number, addresses: number, indices?: number[], outside?: string, values?: Values[],
 *   left?: Values, requests?: MemoryRequest[]}} Access
 * @typedef {{steps: number, writes?: Write[], shared?: {memory: number, address: number, bytes: string}[]}} Gap
 * @typedef {{wave: number, line: number, call: number, active: string, gap?: Gap, unsets?: number[],
 *   writes?: Write[], accesses?: Access[], diverges?: {lanes: string, line: number}[], rejoined?: string,
 *   barrier?: "workgroup" | "subgroup", returns?: boolean, prints?: {lane: number, text: string}[]}} Step
 * @typedef {{label: string, line?: number, dispatch?: number, workgroup?: Triple, invocation?: Triple,
 *   wave?: number, lane?: number, step?: number, access?: number, element?: string}} Place
 * @typedef {{kind: string, is_error: boolean, message: string, count: number, places: Place[]}} Finding
 * @typedef {{name: string, value: string, expected: string, place: Place | null}} WrongElement
 * @typedef {{launch: Launch, files: SourceFile[], lines: Line[], calls: Call[], variables: Variable[],
 *   memories: Memory[], sites: Site[], rows: (number | [number, number] | string)[], waves: Wave[],
 *   steps: Step[], findings: Finding[], wrong: WrongElement | null, focus: number | null}} Recording
 */

/** @type {Recording} */
export const recording = JSON.parse(document.getElementById("recording")?.textContent ?? "");
