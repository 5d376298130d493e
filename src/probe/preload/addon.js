// The addon, with the types of what ../addon/addon.c exports. Until start(), and once the trace is
// closed, its functions do nothing and return undefined.
'use strict';

/**
 * @typedef {object} Place
 * @property {number} owner
 * @property {string} [name]
 * @property {string} [file]
 * @property {number} [line]
 * @property {number} [column]
 * @property {boolean} [isRewritten]
 * @property {number} [within] from addPlace(): the async function that it is in
 */

/** @typedef {[scriptId: number, line: number, column: number]} Position counting from 0 */

/**
 * @typedef {object} StartOptions
 * @property {string} mainFile
 * @property {boolean} isEntry whether that is the script that node was started with
 * @property {string} version
 * @property {string} home the folder that files are named from
 * @property {string} folder the one that holds the probe
 * @property {boolean} hasLines whether the user's files are rewritten
 * @property {boolean} stacks whether to show the call stack
 * @property {boolean} readQueueLength whether to look for the length of V8's microtask queue
 * @property {(id: number, name: unknown, source?: string, mapUrl?: unknown) => number} describe
 * @property {(id: number, line: number, column: number, name: unknown) => Place} locate
 * @property {(id: number, name: unknown, callerId: number, line: number, column: number) => string} nameCall
 * @property {(callback: Function) => string} textOf
 * @property {(promise: object) => void} noticeContext
 * @property {() => {by: number, api?: string}} nameMaker
 * @property {(value: unknown) => string | undefined} preview
 */

/**
 * @typedef {object} Addon
 * @property {Record<string, number>} kinds the numbers of the trace's task kinds, by word
 * @property {Record<string, number>} reasons likewise
 * @property {Record<string, number>} partKinds likewise
 * @property {Record<string, number>} verdicts likewise
 * @property {Record<string, number>} agents likewise
 * @property {(path: string, argv: string, change: string) => never} restart NULs part `argv`
 * @property {(door: string, name: string, thread: number, parentPid: number, parentThread: number, spawn: number) => boolean} announce false if the exit code must be told
 * @property {(problem: string) => void} tellFailure
 * @property {(pid: number, command: string) => void} tellDetached
 * @property {(pid: number, thread: number, killed: boolean, code: number, signal: number) => void} tellEnd
 * @property {(mainFile: string) => boolean} attach false if this thread is to run untraced
 * @property {(streams: number) => void} claimOutput
 * @property {(isWorker: boolean) => {sequence: number, byUser: boolean, path: number} | undefined} noteSpawn
 * @property {(channel: string, sequence: number) => void} noteSend
 * @property {(channel: string, sequence: number) => void} noteDelivery
 * @property {(options: StartOptions) => void} start
 * @property {(schedule: string, listsAll: boolean, spawnPath: number, entry: string) => void} steer
 * @property {(id: number, fd: number, connectionId?: number) => void} noteDescriptor
 * @property {(id: number, pid: number) => void} noteChild
 * @property {(text: string) => number} intern
 * @property {(file: string, text: string) => void} source
 * @property {(id: number, type: number, kind: number, callback?: unknown, trigger?: number, earlierId?: number, isPooled?: boolean) => void} init
 * @property {(id: number, repeats: boolean, callback: unknown, ref: boolean, delayMs: number, askedMs: number) => void} initTimer
 * @property {(id: number, callback: unknown) => void} initTick
 * @property {(id: number, callback: unknown) => void} initImmediate
 * @property {(id: number, endedId?: number) => true | undefined} before true if it needs init() first
 * @property {(id: number) => void} after
 * @property {(id: number) => void} destroy
 * @property {(id: unknown) => void} clear
 * @property {(id: number) => void} refresh
 * @property {(id: number, ref: boolean) => void} setRef
 * @property {(id: number, callsBack: boolean) => void} close
 * @property {(promise: object, derived: unknown, onFulfilled: unknown, onRejected: unknown, callback: unknown, api: number) => void} then
 * @property {() => number} enterVm
 * @property {(mark: number) => void} leaveVm
 * @property {(fd: number, bytes: Buffer, deduced: boolean) => void} output
 * @property {(text: string, reason: number, caught: boolean, file?: string, line?: number, column?: number, inLoader?: boolean) => void} error
 * @property {(error: unknown) => Position[] | undefined} framesOf
 * @property {(error: unknown) => Position | undefined} positionOf
 * @property {(api: number) => void} join
 * @property {(promise: unknown) => void} unhandled
 * @property {(reason: number) => void} chance
 * @property {(option: number, nth: number, number: number) => number} lean
 * @property {() => number} currentTask
 * @property {(task: number) => void} missAbort
 * @property {() => void} callExit
 * @property {(final: boolean) => void} enterExit
 * @property {(event: string, listener: unknown) => void} startHook
 * @property {() => void} endHook
 * @property {(kind: number, name: string, outer?: number, place?: unknown) => number} beginPart `place` is a function, or from here()
 * @property {() => unknown} here the innermost place of the user's on the stack
 * @property {(part: number) => void} reopenPart
 * @property {(part: number) => void} takeOver
 * @property {(isSpare: boolean) => void} setSpare
 * @property {() => number} currentPart
 * @property {(reason: number, part: number, api: string) => void} unseen
 * @property {(part: number, verdict: number, code?: number, message?: string) => void} endPart
 * @property {(part: number) => number} enterPart returns the part that the code was in
 * @property {(id: number, part: number) => void} assignPart
 * @property {(name: string, ...ids: number[]) => number} beginRequest enters the part, and assigns up to two resources to it
 * @property {(part: number, status: number) => void} finishRequest enters the part, and ends it
 * @property {(id: number) => void} noteWrite
 * @property {(id: number) => void} addScope
 * @property {(name: string, socketId: number) => number} beginOutgoing returns its sequence
 * @property {(sequence: number, socketId: number) => void} carryOutgoing
 * @property {(sequence: number, status?: number, problem?: string) => void} endOutgoing
 * @property {(following: Int32Array) => void} startLines
 * @property {(name?: string | null, file?: string, line?: number, column?: number, isTop?: boolean, pauses?: number, within?: number) => number} addPlace `pauses` counts 1 for async, and 1 for a generator
 * @property {(id: number, place: number, args?: string) => void} enterFrame
 * @property {(id: number, place: number) => boolean} step true if the frame has no variables yet
 * @property {(id: number, reason: number, place: number) => void} resumeFrame
 * @property {(id: number, reason: number, place: number) => number} leaveFrame returns the id of the frame below
 * @property {(id: number, json: string) => void} variables
 * @property {(file: string, why: string) => void} tellSampled
 * @property {(nth: number) => [script?: string, name?: string, scriptId?: number] | undefined} callerOf passes over the probe's frames
 * @property {(fn: unknown) => boolean} isNodes
 * @property {(promise: object) => [state: number, result: unknown]} readPromise
 * @property {(mendStack: Function, tidy: Function, deepensStack: boolean) => void} disguise
 * @property {() => boolean} isFormatting whether this is called for the text of a stack trace
 * @property {() => void} tidyLastWords
 */

const library = { exports: /** @type {Addon} */ ({}) };
process.dlopen(library, `${__dirname}/probe.node`);

module.exports = { addon: library.exports };
