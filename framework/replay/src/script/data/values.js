// Reads a lane's bits from the recording's rows, and writes them as a number.

/** @import { Type, Values } from "./recording.js" */
import { hasLane } from "./lanes.js";
import { remembered } from "./lists.js";
import { recording } from "./recording.js";

/**
 * One scalar, as its lower and its upper 32 bits.
 * @typedef {{ty: Type, low: number, high: number, isUndefined: boolean}} Value
 */

/** @param {string} base64 */
export function decodedBytes(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

/** @type {Map<number, DataView>} */
const decodedRows = new Map();

/**
 * @param {number} row
 * @param {number} lane
 */
export function wordIn(row, lane) {
  const stored = recording.rows[row];
  if (typeof stored === "number") return stored;
  if (typeof stored !== "string") return (stored[0] + lane * stored[1]) % 2 ** 32;
  return remembered(decodedRows, row, () => new DataView(decodedBytes(stored).buffer)).getUint32(4 * lane, true);
}

/**
 * @param {Values} values
 * @param {Type} ty
 * @param {number} lane
 * @returns {Value}
 */
export function valueIn(values, ty, lane) {
  const high = values.high === undefined ? 0 : wordIn(values.high, lane);
  return { ty, low: wordIn(values.row, lane), high, isUndefined: hasLane(values.undefined, lane) };
}

/**
 * Gives the bytes that a scalar takes in memory.
 * @param {Type} ty
 */
export function sizeOf(ty) {
  return ty === "bool" ? 4 : Number(ty.slice(1)) / 8;
}

/** @param {number} bits */
function halfFloat(bits) {
  const sign = bits & 0x8000 ? -1 : 1;
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14);
}

const scratch = new DataView(new ArrayBuffer(8));

/**
 * @param {Value} value
 * @returns {number | bigint | boolean}
 */
function interpreted({ ty, low, high }) {
  scratch.setUint32(0, low, true);
  scratch.setUint32(4, high, true);
  switch (ty) {
    case "bool": return low !== 0;
    case "i8": return scratch.getInt8(0);
    case "i16": return scratch.getInt16(0, true);
    case "i32": return scratch.getInt32(0, true);
    case "i64": return scratch.getBigInt64(0, true);
    case "u64": return scratch.getBigUint64(0, true);
    case "f16": return halfFloat(low);
    case "f32": return scratch.getFloat32(0, true);
    case "f64": return scratch.getFloat64(0, true);
    default: return low;
  }
}

/**
 * Writes a value with as many digits as tell it from every other value of its type.
 * @param {Value} value
 */
export function exactText(value) {
  const number = interpreted(value);
  if (Object.is(number, -0)) return "-0";
  if (typeof number !== "number" || !Number.isFinite(number)) return String(number).replace("Infinity", "inf");
  if (value.ty === "f16") return String(Number(number.toPrecision(5)));
  if (value.ty !== "f32") return String(number);
  let digits = 1;
  while (Math.fround(Number(number.toPrecision(digits))) !== number) digits++;
  return String(Number(number.toPrecision(digits)));
}

/**
 * Measures text in digits. A point, a comma and a minus take about half of one.
 * @param {string} text
 */
export function widthOf(text) {
  return text.length - (text.match(/[.,-]/g)?.length ?? 0) / 2;
}

/**
 * Writes a value in the room of `width` digits, rounding it if need be.
 * @param {Value} value
 * @param {number} width
 */
export function shortText(value, width) {
  const exact = exactText(value);
  if (value.ty === "bool" || widthOf(exact) <= width) return exact;
  const number = Number(interpreted(value));
  for (let digits = width; ; digits--) {
    const plain = number.toPrecision(digits).replace("+", "");
    if (widthOf(plain) <= width) return plain;
    const scientific = number.toExponential(digits - 1).replace("+", "");
    if (widthOf(scientific) <= width || digits === 1) return scientific;
  }
}

/**
 * Writes a value exactly, and a whole number's bits too.
 * @param {Value} value
 */
export function fullText(value) {
  if (value.isUndefined) return "undefined";
  const bits = (BigInt(value.high) << 32n) | BigInt(value.low);
  return /^[ui]/.test(value.ty) && bits > 9 ? `${exactText(value)} (0x${bits.toString(16)})` : exactText(value);
}
