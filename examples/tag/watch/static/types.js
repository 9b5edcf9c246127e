// What the stream sends, as scene.go and page.go declare it.

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {Point & {value: number}} Gem
 * @typedef {{kind: string, mode: string, harness: string, model: string, harnessVerified: boolean}} Card
 * @typedef {Point & {role: string, name: string, controller: string, botLevel: string, readiness: string, linkDown: boolean,
 *   card: Card | null, pause: {why: string, since: string, until?: string} | null, next: Point, stride: number,
 *   goal: Point | null, dashing: boolean, charge: number, points: number, frozen: boolean, ghost: boolean}} Piece
 * @typedef {Point & {id: string, kind: "meet" | "prize" | "hunt", from: string, state: string, tick: number}} Signal
 * @typedef {{team: "red" | "blue", score: number, it: boolean, pieces: Piece[], sight: string[], signals: Signal[]}} Side
 * @typedef {{match: number, mode: string, playerUrl: string, tick: number, ticks: number, tickRate: number, swapIn: number,
 *   walls: string[], gems: Gem[], sides: Side[]}} Scene
 * @typedef {{disposition: string, names: [string, string], scores: [number, number]}} Result
 * @typedef {{scene: Scene | null, results: Result[], lifted: boolean, seenAll: boolean}} State
 * @typedef {{side: Side, piece: Piece}} You
 */

/** The human's piece, if there is one. @param {Scene} scene @returns {You | undefined} */
export const youIn = (scene) =>
  scene.sides.flatMap((side) => side.pieces.map((piece) => ({ side, piece }))).find(({ piece }) => piece.controller === "human");

/** @param {Signal} signal */
export const isOpen = ({ state }) => state === "submitted" || state === "working";

export const REQUESTS = { meet: "Come here", prize: "Get the prize", hunt: "Hunt" };
